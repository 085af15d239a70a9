//! Finding the no-break and other wide spaces that pasted code brings.
//!
//! They are valid JavaScript, but QuickJS misreads the words around one, as in `async function`.

use oxc_ast::ast::{Program, RegExpLiteral, StringLiteral, TemplateElement};
use oxc_ast_visit::Visit;
use oxc_span::Span;

/// Each space beyond ASCII, except where it is part of a string, a template or a pattern.
pub(super) fn unusual(program: &Program) -> Vec<Span> {
    let is_line_end = |c| matches!(c, '\u{2028}' | '\u{2029}');
    let is_unusual = |c: char| !c.is_ascii() && c.is_whitespace() && !is_line_end(c);
    let mut spaces: Vec<_> = (program.source_text.match_indices(is_unusual))
        .map(|(at, space)| Span::sized(at as u32, space.len() as u32))
        .collect();
    if spaces.is_empty() {
        return spaces;
    }

    let mut literals = Literals(Vec::new());
    literals.visit_program(program);
    let Literals(mut literals) = literals;
    literals.sort_by_key(|literal| literal.start);
    spaces.retain(|space| {
        let next = literals.partition_point(|literal| literal.end <= space.start);
        (literals.get(next)).is_none_or(|literal| space.start < literal.start)
    });
    spaces
}

struct Literals(Vec<Span>);

impl<'a> Visit<'a> for Literals {
    fn visit_string_literal(&mut self, literal: &StringLiteral<'a>) {
        self.0.push(literal.span);
    }

    fn visit_template_element(&mut self, element: &TemplateElement<'a>) {
        self.0.push(element.span);
    }

    fn visit_reg_exp_literal(&mut self, literal: &RegExpLiteral<'a>) {
        self.0.push(literal.span);
    }
}
