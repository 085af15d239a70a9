//! `lab.toml`: its layers, and when a workspace's own file is believed.

use crate::driver::Lab;

const ASK: &str = r#"return agent("Who are you?");"#;

fn default_agent_saying(lab: &Lab, reply: &str) -> String {
    let entry = lab.agent_replying(&[reply]).entry("mine");
    format!("default_agent = \"mine\"\n{entry}")
}

#[test]
fn later_layers_win() {
    let lab = Lab::new();
    let reply = |flags| lab.script(ASK).args(flags).succeeds().stdout;
    lab.user_config(&default_agent_saying(&lab, "user"));
    assert_eq!(reply(""), "user\n");
    lab.write("lab.toml", default_agent_saying(&lab, "workspace"));
    assert_eq!(reply("--trust-workspace"), "workspace\n");
    lab.write("../extra.toml", default_agent_saying(&lab, "extra"));
    assert_eq!(reply("--config ../extra.toml"), "extra\n");
    let flag = lab.script(ASK).args("--config ../extra.toml --agent sim");
    assert_eq!(flag.run().completed()["evidence"], "simulated");
}

#[test]
fn an_earlier_layers_agents_stay_available() {
    let lab = Lab::new();
    lab.user_config(&lab.agent_replying(&["user"]).entry("old"));
    lab.write("lab.toml", lab.agent_replying(&["workspace"]).entry("new"));
    assert_eq!(
        lab.script(ASK).args("--agent old").succeeds().stdout,
        "user\n"
    );
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let lab = Lab::new();
    let toml = default_agent_saying(&lab, "dos").replace('\n', "\r\n");
    lab.user_config(&format!("\u{feff}{toml}"));
    assert_eq!(lab.script(ASK).succeeds().stdout, "dos\n");
}

#[test]
fn a_program_is_found_relative_to_the_file_that_names_it() {
    let lab = Lab::new();
    lab.program("../elsewhere/my-agent", r#"echo "got $1""#);
    let entry = "[agents.mine]\nkind = \"command\"\ncommand = [\"./my-agent\", \"--quiet\"]";
    lab.write("../elsewhere/lab.toml", entry);
    let script = lab
        .script(ASK)
        .args("--config ../elsewhere/lab.toml --agent mine");
    assert_eq!(script.succeeds().stdout, "got --quiet\n");
}

#[test]
fn a_workspaces_command_runs_only_when_it_is_trusted() {
    let lab = Lab::new();
    let agent = lab.agent_replying(&["trusted"]);
    let toml = format!("default_agent = \"mine\"\n{}", agent.entry("mine"));
    lab.write("lab.toml", toml);
    let refused = lab.script(ASK).run().refused();
    refused.error().has("--trust-workspace").has("lab.toml");
    assert_eq!(agent.calls(), 0);

    let trusted = lab.script(ASK).args("--trust-workspace").succeeds();
    assert_eq!(trusted.stdout, "trusted\n");
    // The flag holds for one run.
    lab.script(ASK).run().refused();
}

#[test]
fn a_workspace_cannot_take_over_a_built_in_name_without_trust() {
    for name in ["claude", "sim"] {
        let lab = Lab::new();
        let agent = lab.echo_agent();
        lab.write("lab.toml", agent.entry(name));
        lab.script(ASK).args("--agent").arg(name).run().refused();
        assert_eq!(agent.calls(), 0);
    }
}

#[test]
fn the_simulators_dials_need_no_trust() {
    let lab = Lab::new();
    lab.write(
        "lab.toml",
        "[agents.broken]\nkind = \"sim\"\nfailure = 1.0\n",
    );
    let run = lab
        .lab("run self-consistency --agent broken --set samples=3")
        .run();
    assert_eq!(run.failed("ALL_AGENTS_FAILED").calls(), (3, 3));
}

#[test]
fn tiers_are_mapped_to_models() {
    let lab = Lab::new();
    let claude = lab.fake_claude("ok");
    lab.user_config("[agents.work]\nkind = \"claude\"\nmodels = { cheap = \"tiny-model\" }\n");
    let script = lab.script(r#"return agent("x", { model: "cheap", effort: "low" });"#);
    script.args("--agent work").succeeds();
    claude
        .args(1)
        .has("--model=tiny-model\n")
        .has("--effort=low\n");
}

#[test]
fn a_tier_or_a_mapped_name_may_be_in_any_letter_case_but_an_id_keeps_its_own() {
    let lab = Lab::new();
    let agent = lab.agent(r#"echo "[$LAB_MODEL]""#);
    lab.user_config(&(agent.entry("a") + "models = { Cheap = \"Tiny\", Own = \"Mine\" }\n"));
    let body = r#"const models = ["CHEAP", "Haiku", "Opus", "OWN", "Some-Id"];
        return Promise.all(models.map((model) => agent("x", { model })));"#;
    let run = lab.script(body).args("--agent a").run().completed();
    let expected = ["[Tiny]", "[Tiny]", "[]", "[Mine]", "[Some-Id]"];
    assert_eq!(*run.result(), serde_json::json!(expected));
}

#[test]
fn a_dial_on_the_recorded_agent_is_refused_by_its_line() {
    let lab = Lab::new();
    lab.write("lab.toml", "[agents.tape]\nkind = 'recorded'\nerror = 0.3");
    let refusal = lab.lab("doctor").exits(2).stderr;
    refusal.has("lab.toml:3").has(r#"only `kind = "sim"`"#);
}

#[test]
fn a_slip_that_looks_right_is_named() {
    let lab = Lab::new();
    for (line, cause) in [
        ("default_agent = “sim”", "curly quotes"),
        ("default_agent =\u{a0}\"sim\"", "no-break space"),
        (r#"default_agent = "C:\Users""#, "single quotes"),
    ] {
        lab.write("lab.toml", line);
        lab.lab("run single-call").exits(2).stderr.has(cause);
    }
}
