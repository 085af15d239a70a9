//! Soft and hard `--budget`, and the `budget` global.

use serde_json::json;

use crate::driver::{Invocation, Lab};

const FOUR_CALLS: &str = "for (const n of [1, 2, 3, 4]) await agent(`step ${n}`); return 'done';";
const WRAP_UP: &str = "wrap up";

fn with_budget(invocation: Invocation, budget: serde_json::Value) -> Invocation {
    invocation.arg("--budget").arg(budget.to_string())
}

#[test]
fn a_soft_budget_tells_agents_to_wrap_up_and_a_hard_one_suspends() {
    let lab = Lab::new();
    let agent = lab.echo_agent();
    let budget = json!({"agentLaunches": {"soft": 2, "hard": 3}});
    let run = with_budget(lab.script(FOUR_CALLS), budget).agent(&agent);
    run.run().suspended("MAX_AGENTS");
    assert_eq!(agent.calls(), 3);
    agent.prompt(2).lacks(WRAP_UP);
    agent.prompt(3).has(WRAP_UP);

    let higher = json!({"agentLaunches": {"soft": 8, "hard": 9}});
    let run = with_budget(lab.lab("resume latest"), higher).run();
    assert_eq!(run.completed().result(), "done");
    assert_eq!(agent.calls(), 4);
    agent.prompt(4).lacks(WRAP_UP);
}

#[test]
fn calls_that_start_together_are_told_only_once_past_the_soft_budget() {
    let lab = Lab::new();
    let script = lab.script("return parallel([1, 2, 3].map((n) => () => agent(`step ${n}`)));");
    let run = with_budget(script, json!({"agentLaunches": {"soft": 2}}));
    let run = run.agent(&lab.echo_agent()).run().completed();
    let replies = run.result().as_array().unwrap().iter();
    let told = replies.map(|reply| reply.as_str().unwrap().contains(WRAP_UP));
    assert_eq!(told.collect::<Vec<_>>(), [false, false, true]);
}

/// The recorded call takes 100 tokens in, 20 more from the cache and gives 10, for $0.000604.
#[test]
fn tokens_leave_out_the_cache_and_usage_carries_over_a_resume() {
    for (kind, soft, hard, higher) in [
        ("tokens", 220.0, 330.0, 331.0),
        ("costUsd", 0.001, 0.0015, 0.002),
    ] {
        let lab = Lab::new();
        let claude = lab.fake_claude("ok");
        let budget = json!({kind: {"soft": soft, "hard": hard}});
        let run = with_budget(lab.script(FOUR_CALLS), budget).args("--agent claude");
        run.run().suspended("BUDGET_EXHAUSTED");
        claude.prompt(2).lacks(WRAP_UP);
        claude.prompt(3).has(WRAP_UP);

        lab.lab("resume latest").run().suspended("BUDGET_EXHAUSTED");
        assert_eq!(claude.calls(), 3, "{kind}");
        let resume = with_budget(lab.lab("resume latest"), json!({kind: {"hard": higher}}));
        assert_eq!(resume.run().completed().calls(), (4, 0));
        claude.prompt(4).has(WRAP_UP);
    }
}

#[test]
fn a_run_past_its_duration_starts_no_more_agents_and_says_how_to_go_on() {
    let lab = Lab::new();
    let script = lab.script("await agent('a'); await sleep(60_000); return agent('b');");
    let run = with_budget(script, json!({"durationMs": {"hard": 30_000}})).run();
    let run = run.suspended("BUDGET_EXHAUSTED");
    assert_eq!(run.events("call_finished").len(), 2);
    let (_, advice) = run.output.stderr.split_once("lab resume").unwrap();
    let resume = lab.lab("resume").args(advice.lines().next().unwrap());
    assert_eq!(resume.run().completed().calls(), (2, 0));
}

#[test]
fn a_budget_that_makes_no_sense_is_refused() {
    let lab = Lab::new();
    for (budget, complaint) in [
        (
            json!({"tokens": {"soft": 5, "hard": 5}}),
            "below its `hard`",
        ),
        (json!({"costUsd": {"hard": -1}}), "negative"),
        (json!({"tokens": 100}), "`soft`, `hard` or both"),
        (json!({"token": {"hard": 1}}), "`tokens`"),
        (json!({"agentLaunches": {"hard": 100_001}}), "at most"),
    ] {
        let refusal = with_budget(lab.script(FOUR_CALLS), budget).exits(2);
        refusal.stderr.has(complaint);
    }
    assert!(lab.run_folders().is_empty());
}

#[test]
fn the_global_counts_output_tokens_and_agent_throws_once_they_are_spent() {
    let lab = Lab::new();
    let claude = lab.fake_claude("ok");
    let body = "const seen = [budget.total];
        for (;;) {
          try { await agent('more'); } catch (error) { return [...seen, error.code]; }
          seen.push([budget.spent(), budget.remaining()]);
        }";
    let run = lab.script(body).args("--agent claude --budget-tokens 25");
    let seen = json!([25, [10, 15], [20, 5], [30, 0], "BUDGET_EXHAUSTED"]);
    assert_eq!(*run.run().completed().result(), seen);
    assert_eq!(claude.calls(), 3);
}

#[test]
fn a_child_spends_from_its_parents_budget() {
    let lab = Lab::new();
    lab.fake_claude("ok");
    lab.write("child.js", "await agent('a'); return budget.remaining();");
    let body = "await agent('a'); return [await workflow('./child.js'), budget.spent()];";
    let run = lab.script(body).args("--agent claude --budget-tokens 50");
    assert_eq!(*run.run().completed().result(), json!([30, 20]));
}

#[test]
fn token_counts_too_large_to_add_up_stay_at_the_largest() {
    let lab = Lab::new();
    let usage = json!({"input_tokens": u64::MAX, "output_tokens": 10});
    let result = json!({"type": "result", "subtype": "success", "is_error": false, "result": "hi", "usage": usage});
    lab.agent_named("claude", &format!("echo '{result}'"));
    let run = lab.script("return agent('x')").args("--agent claude");
    run.succeeds().stderr.has(format!("{} tokens", u64::MAX));
}
