//! The terminal: taking it over, the loop of events, and giving it back on every way out.

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, panic, thread};

use anyhow::ensure;
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEventKind, KeyModifiers,
};
use ratatui::crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::crossterm::{cursor, execute};
use signal_hook::consts::signal;

use super::app::App;
use super::input::Input;
use super::view::{self, Drawn, Theme};

/// The longest wait for an event before looking for the engine's answer, and for a signal when nothing is going on.
const BUSY_TICK: Duration = Duration::from_millis(30);
const IDLE_TICK: Duration = Duration::from_millis(200);

#[cfg(unix)]
const ENDING_SIGNALS: &[i32] = &[signal::SIGINT, signal::SIGTERM, signal::SIGHUP, signal::SIGQUIT];
#[cfg(not(unix))]
const ENDING_SIGNALS: &[i32] = &[signal::SIGINT, signal::SIGTERM];

/// Whether the terminal has yet to be given back, which a panic on any thread does too.
static TAKEN: AtomicBool = AtomicBool::new(false);

pub fn check() -> anyhow::Result<()> {
    ensure!(
        is_there(),
        "play needs a terminal, but its input or output is not one \
         (programs can play through the line protocol: run ninefold with no subcommand)"
    );
    ensure!(
        env::var_os("TERM").is_none_or(|term| term != "dumb"),
        "play needs a terminal that can move its cursor, but TERM is 'dumb'"
    );
    Ok(())
}

fn is_there() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Runs until the player quits. A signal ends the process as it would have, once the terminal is restored.
pub fn run(app: &mut App) -> io::Result<()> {
    let caught = Arc::new(AtomicUsize::new(0));
    for &signal in ENDING_SIGNALS {
        signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
    }
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        give_back();
        report_panic(panic);
    }));
    let result = event_loop(app, || caught.load(Ordering::Relaxed) == 0);
    give_back();
    match caught.load(Ordering::Relaxed) {
        0 => result,
        signal => signal_hook::low_level::emulate_default_handler(signal as i32),
    }
}

fn event_loop(app: &mut App, may_go_on: impl Fn() -> bool) -> io::Result<()> {
    let theme = Theme::new(env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()));
    let mut screen = take_over()?;
    let events = read_events();
    let (mut drawn, mut is_stale) = (Drawn::default(), true);
    while !app.has_quit && may_go_on() && is_there() {
        if is_stale && TAKEN.load(Ordering::Relaxed) {
            screen.draw(|frame| drawn = view::draw(app, &theme, frame.buffer_mut()))?;
            if let Some(page) = &mut app.page {
                page.scroll = drawn.scroll;
            }
        }
        let event = events.recv_timeout(if app.is_busy() { BUSY_TICK } else { IDLE_TICK }).ok();
        is_stale = event.is_some() || app.is_busy();
        let input = match event.transpose()? {
            Some(Event::Key(key)) if key.kind == KeyEventKind::Release => None,
            Some(Event::Key(key)) => match (key.modifiers, key.code) {
                (KeyModifiers::CONTROL, KeyCode::Char(letter @ ('l' | 'z'))) => {
                    if letter == 'z' {
                        suspend()?;
                    }
                    screen = take_over()?;
                    None
                }
                _ => Input::of_key(key, app.is_typing()),
            },
            Some(Event::Mouse(mouse)) => drawn.input_for(mouse),
            _ => None,
        };
        // Nobody should move on a board that they cannot see.
        if let Some(input) = input.filter(|&input| !drawn.is_too_small || input == Input::Quit) {
            app.handle(input);
        }
        app.tick();
    }
    Ok(())
}

/// Reads on a thread of its own, because crossterm's reader never returns from a terminal that has hung up.
fn read_events() -> Receiver<io::Result<Event>> {
    let (sender, events) = mpsc::channel();
    thread::spawn(move || while sender.send(event::read()).is_ok() {});
    events
}

/// Never dropped: ratatui's own clean-up prints, and so panics, when the terminal has gone.
type Screen = ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>;

fn take_over() -> io::Result<Screen> {
    if !TAKEN.swap(true, Ordering::Relaxed) {
        enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
    }
    execute!(io::stdout(), Clear(ClearType::All))?;
    Terminal::new(CrosstermBackend::new(BufWriter::new(io::stdout()))).map(ManuallyDrop::new)
}

fn give_back() {
    if TAKEN.swap(false, Ordering::Relaxed) {
        execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show).ok();
        disable_raw_mode().ok();
    }
}

/// Does what Ctrl-Z does outside raw mode, and returns when the shell resumes the program.
fn suspend() -> io::Result<()> {
    give_back();
    #[cfg(unix)]
    signal_hook::low_level::raise(signal::SIGTSTP)?;
    Ok(())
}
