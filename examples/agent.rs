//! An agent that learns which deliveries arrive late. It observes a delivery, predicts, is told the
//! outcome, and learns. Run it twice: it resumes from its database.
//!
//! `cargo run --example agent [-- FILE]`

use analogos::{Error, Freshness, KnowledgeBase, LearnOptions, Term, Update};

fn main() -> Result<(), Error> {
    let path = std::env::args().nth(1).unwrap_or_else(|| "agent.db".to_owned());
    let kb = KnowledgeBase::open(path)?;
    let (library, late) = (Term::symbol("Deliveries"), Term::symbol("late"));
    let seen = kb.count("(caseLibraryContains Deliveries ?case)")?.answers;
    println!("{seen} deliveries remembered");

    for day in seen..seen + 8 {
        let (case, (observed, outcome)) = (Term::symbol(format!("Day{day}")), world(day));
        kb.update(&Update::new().tell(observed).within(case.to_string()).source("dispatch"))?;

        if day > 0 {
            let mut prediction = kb.predict(&library, &case, &late)?;
            if prediction.rules != Freshness::Current {
                kb.learn(&library, std::slice::from_ref(&late), &LearnOptions::default())?;
                prediction = kb.predict(&library, &case, &late)?;
            }
            print!("\n{case}: {prediction}");
            println!("  what happened: {outcome}");
        }
        kb.add_case(&library, &case, "", &outcome)?;
    }
    Ok(())
}

/// What the agent sees, and what then happens: a lorry is late on a snowy road.
fn world(day: usize) -> (String, String) {
    let vehicle = ["Lorry", "Van"][day % 2];
    let weather = ["Snowy", "Snowy", "Dry"][day % 3];
    let load = ["Books", "Books", "Fruit", "Tools", "Fruit"][day % 5];
    let observed = format!(
        "(vehicleOf trip{day} vehicle{day}) (isa vehicle{day} {vehicle})
         (routeOf trip{day} road{day}) (isa road{day} {weather})
         (loadOf trip{day} load{day}) (isa load{day} {load})"
    );
    let late = format!("(late trip{day})");
    (
        observed,
        if (vehicle, weather) == ("Lorry", "Snowy") { late } else { format!("(not {late})") },
    )
}
