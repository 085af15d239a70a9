//! A mistake in a script is reported with its file and line.

use crate::driver::Lab;

#[test]
fn an_error_names_its_line_before_and_after_an_await() {
    let lab = Lab::new();
    for (body, line, cause) in [
        (r#"throw new Error("no luck");"#, 3, "no luck"),
        ("await agent('x');\n\nreturn agnet('y');", 5, "agnet"),
        (
            "const reply = null;\nawait agent('x');\nreply.trim();",
            5,
            "trim",
        ),
    ] {
        let run = lab.script(body).run().failed("SCRIPT_ERROR");
        run.error().has(format!("script.js:{line}")).has(cause);
        run.report().has(format!("script.js:{line}"));
    }
    let misused = lab.script("\nawait agent(42);").run();
    let error = misused.failed("INVALID_METADATA").error();
    error.has("script.js:4").has("prompt");
}

#[test]
fn the_error_is_on_the_screen() {
    let output = Lab::new().script("null.x;").exits(1);
    output.stderr.has("script.js:3").has("TypeError");
    assert_eq!(output.stdout, "");
}

#[test]
fn a_syntax_error_stops_the_run_before_it_starts() {
    let lab = Lab::new();
    for body in ["\nconst = 1;", "const a = 1;\nconst a = 2;"] {
        lab.script(body)
            .exits(2)
            .stderr
            .matches(r"script\.js:4:\d+");
    }
    assert!(lab.run_folders().is_empty());
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let lab = Lab::new();
    let source = "export const meta = { name: 'dos', needs: [] };\n\
                  export default async function main() {\n\
                  await agent('x');\n\
                  throw new Error('here');\n}\n";
    lab.write(
        "dos.js",
        format!("\u{feff}{}", source.replace('\n', "\r\n")),
    );
    let run = lab.lab("run dos.js").run().failed("SCRIPT_ERROR");
    run.error().has("dos.js:4");
}

#[test]
fn a_no_break_space_is_a_space_in_code_and_itself_in_text() {
    let lab = Lab::new();
    let source = "export const meta = { needs: [] };\n\
                  export default async function main() {\n\
                  const same = async x => x;\n\
                  return [await same('a b'), `c ${ 1 } d`, /e f/.source];\n}\n";
    for space in ["\u{a0}", "\u{202f}", "\u{3000}"] {
        lab.write("pasted.js", source.replace(' ', space));
        let run = lab.lab("run pasted.js").run().completed();
        let texts = ["a b", "c 1 d", "e f"].map(|text| text.replace(' ', space));
        assert_eq!(*run.result(), serde_json::json!(texts));
    }
}

#[test]
fn meta_must_be_a_literal() {
    let lab = Lab::new();
    let source = "\nexport const meta = { name: String(1) };\nexport default async () => 1;";
    lab.write("computed.js", source);
    let output = lab.lab("run computed.js").exits(2);
    output.stderr.has("computed.js:2").has("literal");
}

#[test]
fn a_promise_that_can_never_settle_fails_the_run() {
    let output = Lab::new().script("await new Promise(() => {});").exits(1);
    output.stderr.has("never");
}

#[test]
fn endless_recursion_fails_with_its_line() {
    let lab = Lab::new();
    let output = lab.script("const f = () => f() + 1;\nreturn f();").exits(1);
    output.stderr.has("stack").has("script.js:3");
}

#[test]
fn a_class_that_is_repeated_on_the_last_line_is_blamed_there() {
    let lab = Lab::new();
    lab.write("twice.js", "class A {}\nclass A {}\n");
    lab.lab("run twice.js").exits(2).stderr.has("twice.js:2:");
}
