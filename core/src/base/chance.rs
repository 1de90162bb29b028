//! Seeded chance for fuzz tests. They are quick by default; `BALLAST_ROUNDS` makes them longer, and
//! `BALLAST_SEED` makes them different.

use fastrand::Rng;

fn setting<T: std::str::FromStr>(name: &str) -> Option<T> {
    std::env::var(name).ok()?.parse().ok()
}

pub fn rounds(quick: usize) -> usize {
    setting("BALLAST_ROUNDS").unwrap_or(quick)
}

pub fn seeded() -> Rng {
    Rng::with_seed(setting("BALLAST_SEED").unwrap_or(1))
}

pub fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// `sample` with a few bytes changed, dropped, repeated or cut off, or one of `words` put in.
pub fn mangle(rng: &mut Rng, sample: &[u8], words: &[&str]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let end = bytes.len().min(start + rng.usize(..16));
        let replacement = match rng.u8(..8) {
            0 => {
                bytes.truncate(start);
                continue;
            }
            1 => Vec::new(),
            2 => bytes[start..end].repeat(rng.usize(2..5)),
            3 => (start..end).map(|_| rng.u8(..)).collect(),
            _ => rng.choice(words).map_or(Vec::new(), |word| word.as_bytes().to_vec()),
        };
        bytes.splice(start..end, replacement);
    }
    bytes
}
