//! Reading JSON leniently where the meaning is clear, and describing any other error.

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde_json::{Map, Value};

use crate::script::schema::too_deep;
use crate::support::limits::MAX_DEPTH;
use crate::support::text::{clip, one_line};

const LENIENCE: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_loose_object_property_names: true,
    allow_trailing_commas: true,
    allow_single_quoted_strings: true,
    // `[1 000]` could be one number or two, and `"\d"` would lose its backslash.
    allow_missing_commas: false,
    allow_extended_string_escapes: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
};

pub(super) fn value(text: &str) -> Result<Value, String> {
    let error = match parse_to_ast(text, &CollectOptions::default(), &LENIENCE) {
        Ok(parsed) => return parsed.value.map_or(Ok(Value::Null), |it| convert(it, 0)),
        Err(error) => error,
    };
    if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) {
        return Err(too_deep());
    }
    if !text.ends_with(['}', ']']) {
        return Err("its JSON is not closed: a bracket or a quotation mark is missing".into());
    }
    let at = text.floor_char_boundary(error.range().start);
    let near = text.floor_char_boundary(at.saturating_sub(20))..text.ceil_char_boundary(at + 20);
    let kind = error.kind().to_string().to_lowercase();
    let advice = if kind.contains("control character") {
        ". Write a line break in a string as \\n"
    } else if kind.contains("escape") {
        ". Write a backslash in a string as \\\\"
    } else if kind.contains("word") {
        ". Strings need double quotes, and true, false and null are in lower case"
    } else {
        ""
    };
    let near = one_line(&text[near], 60);
    Err(format!(
        "its JSON cannot be read: {kind}, near `{near}`{advice}"
    ))
}

fn convert(node: ast::Value, depth: usize) -> Result<Value, String> {
    if depth > MAX_DEPTH {
        return Err(too_deep());
    }
    Ok(match node {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(flag) => flag.value.into(),
        ast::Value::StringLit(text) => text.value.into(),
        ast::Value::NumberLit(number) => serde_json::from_str(number.value).map_err(|_| {
            let number = clip(number.value, 40);
            format!("its JSON cannot be read: {number} is malformed or out of range")
        })?,
        ast::Value::Array(array) => {
            let items = array.elements.into_iter().map(|it| convert(it, depth + 1));
            Value::Array(items.collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let mut fields = Map::new();
            for property in object.properties {
                let key = property.name.into_string();
                let value = convert(property.value, depth + 1)?;
                if fields.get(&key).is_some_and(|earlier| *earlier != value) {
                    let key = clip(&key, 60);
                    return Err(format!("it gives `{key}` two different values"));
                }
                fields.insert(key, value);
            }
            fields.into()
        }
    })
}
