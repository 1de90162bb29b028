//! The one window.

use tauri::{AppHandle, Manager, Url, WebviewWindowBuilder, utils::config::FrontendDist};

pub fn create(app: &AppHandle) -> tauri::Result<()> {
    let served = match &app.config().build.frontend_dist {
        Some(FrontendDist::Url(url)) => Some(url.origin()),
        _ => None,
    };
    for config in &app.config().app.windows {
        let served = served.clone();
        // The content policy does not cover navigation, which a dropped link would cause.
        WebviewWindowBuilder::from_config(app, config)?
            .on_navigation(move |url| is_bundled(url) || Some(url.origin()) == served)
            .build()?;
    }
    Ok(())
}

/// Windows serves the page from a host name. Elsewhere that name, and any port of it, is a server.
fn is_bundled(url: &Url) -> bool {
    match cfg!(windows) {
        true => url.host_str() == Some("tauri.localhost") && url.port().is_none(),
        false => url.scheme() == "tauri",
    }
}

pub fn raise(app: &AppHandle) {
    if let Some(window) = app.get_webview_window("main") {
        // A window manager may refuse; the lead then finds the window where it was.
        let _ = window.unminimize().and_then(|()| window.show()).and_then(|()| window.set_focus());
    }
}
