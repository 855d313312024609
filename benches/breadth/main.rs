//! The Rust interface of `run.py`: does the job in a JSON file, and prints a count and the seconds.

use std::error::Error;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use analogos::{Aim, KnowledgeBase, Observation, Query, Teacher, Term, Update, WordList, complete};
use serde::Deserialize;

type Count = Result<usize, Box<dyn Error>>;

/// See `Job` in `jobs.py`.
#[derive(Deserialize)]
struct Job {
    call: String,
    files: Vec<PathBuf>,
    database: Option<PathBuf>,
    cold: bool,
    table: Option<PathBuf>,
    items: Vec<Vec<String>>,
}

impl Job {
    fn knowledge(&self) -> Result<KnowledgeBase, analogos::Error> {
        let kb = self.database.as_ref().map(KnowledgeBase::open).transpose()?.unwrap_or_default();
        if !self.files.is_empty() {
            kb.transaction(|transaction| transaction.load(&self.files, &Default::default()))?;
        }
        Ok(kb)
    }

    fn run(&self, kb: &KnowledgeBase) -> Count {
        match self.call.as_str() {
            "tutor" => self.tutor(),
            call => self.items.iter().map(|item| once(kb, call, item)).sum(),
        }
    }

    fn tutor(&self) -> Count {
        let table = self.table.as_ref().ok_or("the job has no word list")?;
        let (words, _) = WordList::read(table, &Default::default())?;
        let mut teacher = Teacher::new(words, &Default::default())?;
        for item in &self.items {
            teacher.observe(item[0].as_str(), &Observation::Answer(item[1].as_str().into()))?;
        }
        black_box([teacher.suggest(Aim::Assess)?, teacher.suggest(Aim::Teach)?]);
        Ok(teacher.belief().cases.iter().filter(|&&known| known > 0.5).count())
    }
}

fn once(kb: &KnowledgeBase, call: &str, item: &[String]) -> Count {
    let name = |at: usize| Term::symbol(item[at].as_str());
    Ok(match call {
        "check" => kb.check(item, &Default::default())?.diagnostics.len(),
        "ask" => {
            let answers = kb.ask(item[0].as_str())?;
            answers.iter().flat_map(|answer| answer.values()).map(black_box).for_each(drop);
            answers.len()
        }
        "explain" => {
            let answers = kb.ask(Query::new(&item[0]).explain())?;
            answers.iter().flat_map(|answer| answer.proof()).count()
        }
        "update" => {
            let edit = kb.update(&Update::new().untell(&item[0]).tell(&item[1]))?;
            edit.removed.len() + edit.added.len()
        }
        "match" => {
            let found = kb.match_cases(&name(0), &name(1), &Default::default())?;
            found.best().map_or(0, |best| best.inferences().len())
        }
        "retrieve" => {
            let found = kb.retrieve(&name(0), &name(1), &Default::default())?;
            found.first().map_or(0, |best| (1e4 * best.score) as usize)
        }
        "learn" => kb.learn(&name(0), &[name(1)], &Default::default())?.rules.len(),
        "solve" => kb
            .solve(&name(0), &Default::default())?
            .answers
            .iter()
            .map(|answer| answer.value)
            .sum::<f64>()
            .round() as usize,
        "complete" => complete(&item[0], &item[1], &item[2])?.bits as usize,
        "export" => {
            let mut text = Vec::new();
            kb.export(&mut text)?;
            text.len()
        }
        _ => return Err(format!("no call is named `{call}`").into()),
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let Some(path) = std::env::args().skip(1).find(|argument| argument.ends_with(".json")) else {
        println!("Run `python3 benches/breadth/run.py`, which makes this program's jobs.");
        return Ok(());
    };
    let job: Job = serde_json::from_slice(&std::fs::read(path)?)?;
    let launch = Instant::now();
    let kb = job.knowledge()?;
    let start = if job.cold { launch } else { Instant::now() };
    let count = job.run(&kb)?;
    println!("{count} {}", start.elapsed().as_secs_f64());
    Ok(kb.close()?)
}
