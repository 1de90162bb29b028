//! All printing. Text is made safe for a terminal here, and a closed pipe is not an error.

use std::{
    io::{self, Write},
    sync::{Mutex, Once, OnceLock, PoisonError},
};

pub use ballast_core::base::text::indent;
use ballast_core::{
    Error,
    base::{Progress, Step, text},
};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

static BAR: OnceLock<ProgressBar> = OnceLock::new();

pub fn print(text: &str) {
    write_line(io::stdout().lock(), text);
}

/// For the person at the terminal, and not part of the result.
pub fn remark(text: &str) {
    write_line(io::stderr().lock(), text);
}

pub fn prompt(text: &str) {
    let _ = io::stderr().write_all(text::printable(text).as_bytes());
}

pub fn complain(error: &Error) {
    remark(&format!("ballast: {}\n{}", error.message, error.hint.as_deref().unwrap_or_default()));
}

pub fn print_json(value: &impl Serialize) {
    clear_bar();
    let mut out = io::BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let _ = serde_json::to_writer(&mut out, value)
        .map_err(io::Error::from)
        .and_then(|()| writeln!(out));
}

fn write_line(mut out: impl Write, text: &str) {
    clear_bar();
    let text = text.trim_end();
    if !text.is_empty() {
        let _ = out.write_all(format!("{}\n", text::printable(text)).as_bytes());
    }
}

fn clear_bar() {
    if let Some(bar) = BAR.get() {
        bar.finish_and_clear();
    }
}

/// Draws counts as a bar and passes output to stderr. An interrupt cancels the work cleanly, and a
/// second one ends the process.
pub fn progress() -> Progress {
    static CURRENT: Mutex<Option<Progress>> = Mutex::new(None);
    static HANDLER: Once = Once::new();
    let progress = Progress::new(|step| match step {
        Step::Count { label, done, total } => {
            let bar = BAR.get_or_init(ProgressBar::no_length);
            if bar.is_finished() {
                bar.reset();
            }
            let template = if total == 0 {
                "{msg} {human_pos}"
            } else {
                "{msg} {bar:30} {human_pos}/{human_len}"
            };
            bar.set_style(
                ProgressStyle::with_template(template)
                    .unwrap_or_else(|_| ProgressStyle::default_bar()),
            );
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(text::printable(&label).into_owned());
        }
        Step::Output { text } => {
            clear_bar();
            prompt(&text.replace("\r\n", "\n").replace('\r', "\n"));
        }
    });
    *CURRENT.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress.clone());
    HANDLER.call_once(|| {
        // Without a handler an interrupt just ends the process, which every command survives.
        let _ = ctrlc::set_handler(|| {
            match CURRENT.lock().unwrap_or_else(PoisonError::into_inner).take() {
                Some(progress) => progress.cancel(),
                None => std::process::exit(130),
            }
        });
    });
    progress
}

/// Rows with their columns lined up. Each cell is cut to one line.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> =
        rows.into_iter().map(|row| row.map(|cell| text::line(&cell, 160))).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    let mut table = String::new();
    for row in &rows {
        let cells = row.iter().zip(widths).filter(|(_, width)| *width > 0);
        let line: String = cells.map(|(cell, width)| format!("{cell:width$}  ")).collect();
        table.push_str(line.trim_end());
        table.push('\n');
    }
    table
}
