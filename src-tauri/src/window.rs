//! The one window.

use tauri::{AppHandle, Manager, WebviewWindowBuilder, utils::config::FrontendDist};

pub fn create(app: &AppHandle) -> tauri::Result<()> {
    let served = match &app.config().build.frontend_dist {
        Some(FrontendDist::Url(url)) => Some(url.origin()),
        _ => None,
    };
    for config in &app.config().app.windows {
        let served = served.clone();
        // The content policy does not cover navigation, which a dropped link would cause.
        WebviewWindowBuilder::from_config(app, config)?
            .on_navigation(move |url| {
                url.scheme() == "tauri"
                    || url.host_str() == Some("tauri.localhost")
                    || Some(url.origin()) == served
            })
            .build()?;
    }
    Ok(())
}

pub fn raise(app: &AppHandle) {
    if let Some(window) = app.get_webview_window("main") {
        // A window manager may refuse; the lead then finds the window where it was.
        let _ = window.unminimize().and_then(|()| window.show()).and_then(|()| window.set_focus());
    }
}
