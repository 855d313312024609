//! The examples in the manual give what they show.

use analogos::KnowledgeBase;

use crate::analogos_in;

/// The fenced blocks of one language in a page.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(format!("{}/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let fence = format!("```{language}\n");
    let found: Vec<_> = text
        .split(&fence)
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect();
    assert!(!found.is_empty(), "{page} has no {language} block");
    found
}

#[test]
fn the_goals_of_the_language_page_have_the_answers_shown() {
    for block in ["docs/language.md", "docs/fire.md", "docs/modeling.md"]
        .map(|page| blocks(page, "krf"))
        .concat()
    {
        let mut parts = block.split("?- ");
        let kb = KnowledgeBase::new();
        kb.load_text("example", parts.next().unwrap()).unwrap();
        for (goal, shown) in parts.map(|part| part.split_once('\n').unwrap()) {
            let lines = match kb.execute(goal) {
                Ok((answers, _)) if answers.is_empty() && answers.is_complete() => {
                    vec![answers.to_string().trim().to_owned()]
                }
                Ok((answers, _)) => {
                    let undefined =
                        answers.undefined().map(|answer| format!("undefined: {answer}"));
                    answers.iter().map(|answer| answer.to_string()).chain(undefined).collect()
                }
                Err(error) => vec![format!("error: {}", error.to_string().lines().next().unwrap())],
            };
            assert_eq!(
                lines.iter().map(|line| format!("; {line}\n")).collect::<String>(),
                shown,
                "{goal}"
            );
        }
    }
}

/// Each page runs in a folder of its own, with the shipped knowledge bases.
#[test]
fn the_commands_of_the_manual_print_what_is_shown() {
    for page in ["queries", "updates", "database", "modeling", "tutorial", "tutor"] {
        let folder = tempfile::tempdir().unwrap();
        analogos::unpack_shipped(folder.path().join("kb")).unwrap();
        if page == "tutorial" {
            for file in blocks("docs/tutorial.md", "krf") {
                let name = file.lines().next().unwrap().trim_start_matches("; ");
                std::fs::write(folder.path().join(name), &file).unwrap();
            }
        }
        let commands = blocks(&format!("docs/{page}.md"), "console").concat();
        for part in commands.split("$ analogos ").skip(1) {
            let (command, shown) = part.split_once('\n').unwrap();
            let arguments = command.split('\'').enumerate().flat_map(|(at, part)| {
                if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
            });
            let (status, output, messages) =
                analogos_in(folder.path(), &arguments.collect::<Vec<_>>());
            assert_eq!((status, output.as_str()), (0, shown), "{command}\n{messages}");
        }
    }
}
