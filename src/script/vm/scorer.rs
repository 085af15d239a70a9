//! One VM that marks every answer of a bench, for a bundled scorer that makes no call.
//!
//! A run of its own for each mark, with a VM and a journal, would cost more than the run it marks.

use std::sync::Arc;

use serde_json::Value;

use super::{Program, Vm};
use crate::journal::Failure;

/// The only globals that such a scorer uses, apart from `args`.
const GLOBALS: &str = concat!(
    "const { parse } = JSON;",
    include_str!("prelude/answer-markup.js"),
    include_str!("prelude/answer-blocks.js"),
    include_str!("prelude/short-answer.js"),
    include_str!("prelude/answer-key.js"),
);

pub(crate) struct PureScorer {
    vm: Vm,
    program: Arc<Program>,
}

impl PureScorer {
    /// The scorer is loaded once, so it must keep nothing from one mark to the next.
    pub(crate) fn new(file: &str, body: &str) -> Self {
        let load = format!("(async (__enter) => {{ {GLOBALS} {{ {body}\n}} }})((main) => main)");
        let body = format!(
            "globalThis.mark ??= await {load};
            return __enter((input) => {{ globalThis.args = input; return mark(); }});"
        );
        let program = Program {
            file: file.into(),
            body,
            setup: Value::Null,
        };
        Self {
            vm: Vm::new(),
            program: Arc::new(program),
        }
    }

    pub(crate) async fn mark(&mut self, input: Value) -> Result<Value, Failure> {
        self.vm.apply(self.program.clone(), input, 0).await
    }
}
