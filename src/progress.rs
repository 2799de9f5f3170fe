//! Notes and progress bars, both on standard error.

use std::fmt::Display;
use std::io::Write;
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner than this shows no bar.
const QUIET_START: Duration = Duration::from_millis(700);
const TEMPLATE: &str = "{msg} {wide_bar:.cyan/dim} {percent:>3}% {eta} left";

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Tells the user something that is not a result.
pub fn note(message: impl Display) {
    let message = printable(&message.to_string());
    // A closed standard error must not stop the work.
    BARS.suspend(|| writeln!(std::io::stderr(), "{message}").ok());
}

/// `text` without the control characters through which a corpus could drive the terminal, or turn
/// the numbers beside it round.
pub fn printable(text: &str) -> String {
    let shown = |character: char| match character {
        '\n' | '\t' => Some(character),
        // The marks of direction are common in Arabic and Hebrew, and invisible.
        '\r' | '\u{61c}' | '\u{200e}' | '\u{200f}' => None,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some('\u{fffd}'),
        _ => Some(if character.is_control() { '\u{fffd}' } else { character }),
    };
    text.chars().filter_map(shown).collect()
}

/// A bar with the time remaining. It can be advanced from any thread and disappears when dropped.
pub struct Progress {
    bar: ProgressBar,
    timer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn new(activity: impl Display, steps: usize) -> Self {
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is well formed");
        let bar = ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden())
            .with_style(style.progress_chars("━╸─"))
            .with_message(printable(&activity.to_string()));
        let timer = (!BARS.is_hidden()).then(|| {
            let (finished, wait) = mpsc::channel();
            let bar = bar.clone();
            let thread = std::thread::spawn(move || {
                if wait.recv_timeout(QUIET_START) == Err(RecvTimeoutError::Timeout) {
                    BARS.add(bar).enable_steady_tick(Duration::from_millis(200));
                }
            });
            (finished, thread)
        });
        Self { bar, timer }
    }

    pub fn advance(&self, steps: usize) {
        self.bar.inc(steps as u64);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((finished, thread)) = self.timer.take() {
            drop(finished);
            thread.join().ok();
        }
        self.bar.finish_and_clear();
    }
}
