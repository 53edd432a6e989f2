//! Checks that a window can be opened, since Bevy panics if it cannot.

use bevy::tasks::block_on;

pub(super) fn check() -> Result<(), String> {
    check_display()?;
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    block_on(instance.request_adapter(&Default::default()))
        .map(drop)
        .map_err(|_| "there is no graphics adapter to draw with".to_owned())
}

#[cfg(all(unix, not(target_os = "macos")))]
fn check_display() -> Result<(), String> {
    use std::path::Path;

    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let (name, is_reachable) = match (
        variable("WAYLAND_SOCKET"),
        variable("WAYLAND_DISPLAY"),
        variable("DISPLAY"),
    ) {
        (Some(_), ..) => return Ok(()),
        (_, Some(name), _) => {
            let socket = Path::new(&variable("XDG_RUNTIME_DIR").unwrap_or_default()).join(&name);
            (name, socket.exists())
        }
        (.., Some(name)) => {
            let is_reachable = x11rb::connect(Some(&name)).is_ok();
            (name, is_reachable)
        }
        _ => return Err("there is no display to open a window on".to_owned()),
    };
    if is_reachable {
        Ok(())
    } else {
        Err(format!("the display {name:?} does not answer"))
    }
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
fn check_display() -> Result<(), String> {
    Ok(())
}
