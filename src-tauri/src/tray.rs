//! The tray icon, which counts the open requests of all projects.

use ballast_core::base::text;
use tauri::{
    AppHandle, Manager, Wry,
    image::Image,
    menu::{Menu, MenuItem},
    tray::{TrayIcon, TrayIconBuilder},
};

use crate::{events::Event, window};

const QUIET: Image<'_> = tauri::include_image!("../icons/32x32.png");
const WAITING: Image<'_> = tauri::include_image!("../icons/32x32-waiting.png");

struct Tray {
    icon: TrayIcon,
    inbox: MenuItem<Wry>,
}

pub fn create(app: &AppHandle) -> tauri::Result<()> {
    let item = |id, text| MenuItem::with_id(app, id, text, true, None::<&str>);
    let inbox = item("inbox", "Nothing needs you")?;
    let menu =
        Menu::with_items(app, &[&inbox, &item("show", "Show Ballast")?, &item("quit", "Quit")?])?;
    let icon =
        TrayIconBuilder::new().icon(QUIET).menu(&menu).on_menu_event(|app, event| {
            match event.id.as_ref() {
                "quit" => app.exit(0),
                chosen => {
                    window::raise(app);
                    if chosen == "inbox" {
                        Event::ShowInbox.send(app);
                    }
                }
            }
        });
    app.manage(Tray { icon: icon.build(app)?, inbox });
    Ok(())
}

pub fn show_count(app: &AppHandle, requests: usize) -> tauri::Result<()> {
    let Some(tray) = app.try_state::<Tray>() else { return Ok(()) };
    let (image, words) = match requests {
        0 => (QUIET, "Nothing needs you".to_owned()),
        _ => (WAITING, format!("Inbox: {}", text::count(requests, "request"))),
    };
    tray.icon.set_icon(Some(image))?;
    tray.icon.set_title(Some(if requests == 0 { String::new() } else { requests.to_string() }))?;
    tray.icon.set_tooltip(Some(&words))?;
    tray.inbox.set_text(words)
}
