//! `lab run`

use std::io::IsTerminal;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, CommandFactory};
use serde_json::json;

use super::flags::Flags;
use super::input::InputFlags;
use super::invocation::CommandLine;
use super::{Context, Exit, Lab, background, foreground, output};
use crate::bench::folders;
use crate::journal::{Evidence, Grant, Status};
use crate::run::{Plan, Rehearsal, start};
use crate::script::check::check_syntax;
use crate::script::scaffold::{Input, Scaffold};
use crate::script::{gate, vm};
use crate::support::text::{one_line, plural};
use crate::view::graph::{Graph, draw};
use crate::workspace::{ScaffoldFiles, Workspace};

#[derive(Args)]
pub(super) struct Options {
    /// A name from `lab list`, a script's path, or - for standard input
    #[arg(required_unless_present = "help")]
    scaffold: Option<String>,
    #[command(flatten)]
    input: InputFlags,
    /// Run the example on the practice project, even inside a project of your own
    #[arg(long)]
    example: bool,
    /// Work on a copy of the practice project, even with input of your own
    #[arg(long)]
    practice: bool,
    /// Fixes Math.random and the simulator's random choices [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Borrow the answers that an earlier run has already paid for
    #[arg(long, value_name = "RUN")]
    reuse: Option<String>,
    /// Exit with 4 if this JavaScript expression over `result` is true, or throws
    #[arg(long, value_name = "EXPR")]
    fail_if: Option<String>,
    /// Print help. After a scaffold's name, print its inputs too
    #[arg(short, long)]
    help: bool,
    #[command(flatten)]
    flags: Flags,
}

pub(super) async fn execute(options: Options, context: &Context) -> Result<Exit> {
    let workspace = &context.workspace;
    if options.flags.background && !options.help && !background::is_child() {
        return background::start_child();
    }
    vm::compile_prelude_ahead();
    let found = options
        .scaffold
        .as_deref()
        .map(|wanted| start::find(wanted, options.input.dialect, workspace))
        .transpose()?;
    let Some(found) = found.as_ref().filter(|_| !options.help) else {
        return Ok(print_help(found.map(|found| found.scaffold)));
    };
    check_syntax(&found.scaffold).await?;
    if let Some(fail_if) = &options.fail_if {
        gate::check(fail_if).await?;
    }
    let user = CommandLine(&options.flags, context);
    let mut given = options.input.given(workspace)?;
    let mut input = given.clone().resolve(&found.scaffold)?;
    ensure!(
        input.is_example || !options.example,
        "--example runs the scaffold's own example. Leave out the other input, or the flag"
    );
    input.wants_practice = options.practice;
    let mut plan = start::plan(found, &input, &user).await?;
    let is_paid = plan.evidence() == Evidence::Live;
    if is_paid && !options.example && start::is_for_own_project(found, &input, workspace) {
        given.json = Some(json!({}));
        input = given.resolve(&found.scaffold)?;
        plan = start::plan(found, &input, &user).await?;
    }
    plan.settings.fail_if = options.fail_if;
    let is_on_own_files =
        found.scaffold.meta.needs_files() && !input.is_example && !options.practice;
    if is_paid && (is_on_own_files || std::io::stderr().is_terminal()) {
        state_expected_calls(found, &input, &plan, workspace).await;
    }
    let reused = options.reuse.as_ref();
    let reused = reused
        .map(|wanted| folders::find_run(workspace, wanted))
        .transpose()?;
    let launch = start::launch(found, input, options.seed, reused, &plan, workspace)?;
    foreground::drive(launch, Vec::new(), &options.flags, context).await
}

/// The estimate is optional, so it has a short timeout and never stops the run.
async fn state_expected_calls(
    found: &ScaffoldFiles,
    input: &Input,
    plan: &Plan,
    workspace: &Workspace,
) {
    let Ok(mut rehearsal) = Rehearsal::new(found, input, workspace) else {
        return;
    };
    rehearsal.allowed = plan.allowed.clone();
    let Ok(mut runs) = rehearsal.within(Duration::from_secs(2)).run_many(5).await else {
        return;
    };
    // The run that the timeout cut short would lower the range.
    if runs.len() > 1 {
        runs.pop_if(|run| run.status == Status::Interrupted);
    }
    let graph = Graph::of(&runs);
    let expected = match graph.unfinished == graph.runs {
        true => format!("at least {}", plural(graph.calls.max, "agent call")),
        false => draw::call_summary(&graph),
    };
    let (basis, max_agents) = (draw::basis(&graph), plan.settings.limits.max_agents);
    let text = format!("{expected} (from {basis}). It pauses at {max_agents}.");
    output::field(output::BOLD, "Expect", &text);
    if plan.settings.grants.has(Grant::Write) {
        let caveat = "The simulator edits nothing, so real edits may lead to more calls, or fewer.";
        output::field(output::BOLD, "", caveat);
    }
}

fn print_help(scaffold: Option<Scaffold>) -> Exit {
    let Some(Scaffold { name, meta, .. }) = scaffold else {
        let mut lab = Lab::command();
        lab.build();
        lab.find_subcommand_mut("run").map(|run| run.print_help());
        return Exit::Done;
    };
    let text = meta
        .first_required()
        .map(|field| format!(" [{}]", field.name.to_uppercase()));
    let mut help = format!(
        "{}\n\nUsage: lab run {name}{} [--set KEY=VALUE]...\n\n",
        meta.description,
        text.unwrap_or_default()
    );
    help += if meta.inputs.is_empty() {
        "It declares no inputs.\n"
    } else {
        "Inputs:\n"
    };
    for field in &meta.inputs {
        let facts = [
            Some(field.kind.clone()),
            field.required.then(|| "required".into()),
            field
                .default
                .as_ref()
                .map(|default| format!("default {default}")),
            (!field.aliases.is_empty())
                .then(|| format!("also called {}", field.aliases.join(", "))),
        ];
        let facts = facts.into_iter().flatten().collect::<Vec<_>>().join("; ");
        help += &format!("  {} ({facts})\n      {}\n", field.name, field.description);
    }
    if let Some(needs) = &meta.needs {
        help += &format!("\nNeeds: {needs}\n");
    }
    if let Some(example) = &meta.example {
        help += &format!(
            "\nWith no input it runs this example:\n  {}\n",
            one_line(&example.to_string(), 600)
        );
    }
    output::data(&(help + "\nFor agents, limits and grants, see `lab run --help`."));
    Exit::Done
}
