//! Word analogies, the teacher's belief, and their commands.

mod analogies;
mod beliefs;
mod choices;
mod command;
mod knowledge;
mod naive;
mod toy;
mod typed;

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], within: f64) {
    let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within);
    assert!(found.len() == expected.len() && is_close, "{found:.3?}\nis not\n{expected:.3?}");
}
