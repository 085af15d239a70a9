//! `--route`: one run, several agents.

use serde_json::json;

use crate::driver::{Agent, Lab};

const SCRIPT: &str = r#"return [
  await agent("x", { label: "draft 1", model: "deep" }),
  await agent("x", { label: "Judge", model: "deep" }),
];"#;

fn two_agents(lab: &Lab) -> [Agent; 2] {
    let [a, b] = ["a", "b"].map(|name| lab.agent(&format!(r#"echo "{name} $LAB_MODEL""#)));
    let tiers = "models = { deep = \"big\" }\n";
    lab.user_config(&(a.entry("a") + &b.entry("b") + tiers));
    [a, b]
}

#[test]
fn each_role_goes_to_its_agent_with_its_own_model() {
    let lab = Lab::new();
    two_agents(&lab);
    for (flags, expected) in [
        ("--agent a --route judge=b", ["a ", "b big"]),
        ("--agent a --model m --route JUDGE=b", ["a m", "b big"]),
        ("--agent a --route judge=b:llama3:8b", ["a ", "b llama3:8b"]),
        ("--route draft=b --route judge=a", ["b big", "a "]),
    ] {
        let run = lab.script(SCRIPT).args(flags).run().completed();
        assert_eq!(
            (run.result(), &run["evidence"]),
            (&json!(expected), &json!("live"))
        );
        run.report().has("judge=");
    }
}

#[test]
fn a_cost_that_only_some_agents_report_is_unknown() {
    let lab = Lab::new();
    two_agents(&lab);
    lab.fake_claude("ok");
    let mixed = "--agent claude --route judge=b";
    let run = lab.script(SCRIPT).args(mixed).run().completed();
    assert_eq!(run["usage"]["cost_usd"], json!(null));
    run.output.stderr.has("$0.0006 and 1 call of unknown cost");
    let compared = lab.lab("compare latest latest --json").succeeds();
    assert_eq!(
        compared.stdout.json()["a"]["usage"]["cost_usd"],
        json!(null)
    );

    // Only the second task's run is mixed, and it must not drop out of the sum as if it were free.
    let source = r#"export const meta = { name: "asks", needs: [],
          input: { type: "object", required: ["label"], properties: { label: { type: "string" } } } };
        await agent("x");
        return agent("x", { label: args.label });"#;
    lab.write("asks.js", source);
    lab.write("tasks.csv", "input,target\ndraft,1\njudge,1\n");
    let bench = lab.lab("bench asks.js --tasks tasks.csv --json");
    let found = bench.args(mixed).succeeds().stdout.json();
    let costs = [&found["arms"][0], &found["arms"][1], &found].map(|it| &it["usage"]["cost_usd"]);
    assert_eq!(json!(costs), json!([0.001208, null, null]));
}

#[test]
fn a_call_that_gave_no_reply_does_not_hide_the_cost_of_the_rest() {
    let lab = Lab::new();
    lab.user_config(&lab.agent("exit 1").entry("broken"));
    lab.fake_claude("ok");
    let run = lab
        .script(SCRIPT)
        .args("--agent claude --route judge=broken");
    assert_eq!(run.run().completed()["usage"]["cost_usd"], 0.000604);
}

#[test]
fn a_role_with_no_agent_suspends_and_never_falls_back_to_the_simulator() {
    let lab = Lab::new();
    let [a, _] = two_agents(&lab);
    let run = lab.script(SCRIPT).args("--route draft=a").run();
    run.suspended("AGENT_MISSING").error().has("`Judge`");
    let resumed = lab.lab("resume latest --agent b").run().completed();
    assert_eq!((resumed.result(), a.calls()), (&json!(["a ", "b big"]), 1));
}

#[test]
fn a_bad_route_is_named() {
    let lab = Lab::new();
    let [a, _] = two_agents(&lab);
    for (route, expected) in [
        ("judge", "ROLE=AGENT"),
        ("judge=clade", "`claude`"),
        ("judge=sim", "simulated answers cannot"),
    ] {
        let run = lab
            .script(SCRIPT)
            .args("--agent a --route")
            .arg(route)
            .run();
        run.refused().error().has(expected);
    }
    assert_eq!(a.calls(), 0);
    let misspelt = lab
        .script(SCRIPT)
        .args("--agent a --route juge=b")
        .succeeds();
    misspelt.stderr.has("did nothing").has("`Judge`");
}

#[test]
fn a_routed_program_from_the_workspace_needs_trust() {
    let lab = Lab::new();
    let agent = lab.echo_agent();
    lab.write("lab.toml", agent.entry("theirs"));
    let run = lab
        .script(SCRIPT)
        .agent(&lab.echo_agent())
        .args("--route judge=theirs");
    run.run().refused().error().has("--trust-workspace");
}

#[test]
fn a_key_that_an_agent_repeats_is_stored_nowhere() {
    let lab = Lab::new();
    let agent = lab.agent(r#"echo "$MY_API_KEY" >&2; echo "it is $MY_API_KEY""#);
    let script = lab.script("return agent(await agent('x'));").agent(&agent);
    let run = script
        .env("MY_API_KEY", "sk-not-a-real-key")
        .run()
        .completed();
    assert_eq!(run.result(), "it is [key MY_API_KEY]");
    for (file, bytes) in lab.snapshot(".lab") {
        assert!(
            !String::from_utf8_lossy(&bytes).contains("sk-not-a"),
            "{file:?}"
        );
    }
}
