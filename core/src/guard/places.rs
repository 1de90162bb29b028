//! Where a path lies: in the project, in a temp folder, or somewhere that the machine needs.

use std::path::Path;

use crate::{
    Environment,
    shell::{among, path},
};

const MAX_FOLDERS: usize = 128;
const TEMP: &str = "/tmp /var/tmp /private/tmp /private/var/tmp /dev/shm /var/folders \
    /private/var/folders C:/Temp C:/tmp C:/Windows/Temp";
/// Below the home folder. A host keeps each conversation's scratch files in `brain`.
const HOME_TEMP: &str = "AppData/Local/Temp .gemini/antigravity/brain .gemini/antigravity-cli/brain \
    .gemini/antigravity-ide/brain";
const SYSTEM: &str = "/bin /boot /dev /etc /home /lib /lib32 /lib64 /media /mnt /nix /nix/store /opt \
    /proc /root /run /sbin /snap /srv /sys /usr /var /boot/efi /boot/grub /usr/bin /usr/include \
    /usr/lib /usr/lib64 /usr/libexec /usr/local /usr/sbin /usr/share /var/lib /var/lib/dpkg \
    /var/lib/rpm /etc/passwd /etc/shadow /etc/group /etc/sudoers /etc/fstab /etc/pam.d \
    /applications /library /system /system/library /users /volumes /private /private/etc /private/var";
/// Below a drive, with `_` for a space.
const WINDOWS_SYSTEM: &str = "/windows /windows/system32 /windows/syswow64 /users /program_files \
    /program_files_(x86) /programdata /boot";
const SYSTEM_TREES: &str = "bin boot etc lib lib32 lib64 sbin usr var System Library";
/// Below the home folder: what its owner set up by hand and has no other copy of.
const PERSONAL: &str = ".ssh .gnupg .aws .kube .docker/config.json .config/gcloud .bashrc .zshrc \
    .profile .bash_profile .zprofile .zshenv .gitconfig .netrc .bash_history .zsh_history";
const DISKS: &str = "sd hd vd xvd nvme mmcblk disk rdisk mapper/ md dm- root mem kmem vg ada nbd";

/// The folders that a verdict depends on, in the form of [`path::normal`].
#[derive(Clone, Debug)]
pub struct Folders {
    pub root: String,
    pub home: String,
    pub temp: String,
    /// The folder of every project's store.
    pub store: String,
}

impl Folders {
    pub fn new(env: &Environment, root: &Path) -> Self {
        let [root, home, temp, store] = [root, &env.home, &env.temp, &env.data].map(path::normal);
        Self { root, home, temp, store }
    }

    /// `path` from the project's root, if it is in the project.
    pub fn inside<'a>(&self, path: &'a str) -> Option<&'a str> {
        below(&self.root, path)
    }

    /// What the machine or its owner cannot do without, in words.
    pub(super) fn vital(&self, path: &str) -> Option<&'static str> {
        let lower = path.to_lowercase();
        let on_drive = drive_path(&lower).map(|rest| rest.replace(' ', "_"));
        let local = on_drive.as_deref().unwrap_or(&lower);
        let user = ["/home", "/users"].iter().find_map(|homes| below(homes, local));
        if matches!(local, "" | "/") {
            Some("a whole filesystem")
        } else if path == self.root {
            None
        } else if below(path, &self.home).is_some() || user.is_some_and(|user| !user.contains('/'))
        {
            Some("a home folder")
        } else {
            among(if on_drive.is_some() { WINDOWS_SYSTEM } else { SYSTEM }, local)
                .then_some("a part of the system")
        }
    }

    /// Whether `path` lies below a temp folder. A project or a home that lives there is not scratch,
    /// and neither is what lies around it.
    pub(super) fn is_scratch(&self, path: &str) -> bool {
        let in_home =
            HOME_TEMP.split_ascii_whitespace().map(|name| format!("{}/{name}", self.home));
        let mut temps = TEMP
            .split_ascii_whitespace()
            .map(String::from)
            .chain(in_home)
            .chain([self.temp.clone()]);
        temps.any(|temp| {
            let Some(rest) = below(&temp, path).filter(|rest| !rest.is_empty()) else {
                return false;
            };
            let top = rest.split('/').next().unwrap_or_default();
            let holds = |kept: &&String| {
                let name = below(&temp, kept).and_then(|rest| rest.split('/').next());
                name.is_some_and(|name| {
                    name.is_empty() || name == top || fast_glob::glob_match(top, name)
                })
            };
            ![&self.root, &self.home, &self.store].iter().any(holds)
        })
    }

    pub(super) fn is_personal(&self, path: &str) -> bool {
        let named = |rest| PERSONAL.split_ascii_whitespace().any(|own| below(own, rest).is_some());
        below(&self.home, path).is_some_and(named)
    }
}

/// The rest of `path` if it is `folder` or lies in it. Paths on a drive ignore case.
pub(super) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let folder = folder.trim_end_matches('/');
    let (start, rest) = path.split_at_checked(folder.len())?;
    let same =
        start == folder || (path::drive(folder).is_some() && start.eq_ignore_ascii_case(folder));
    if !same {
        return None;
    }
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// What follows the drive in `c:/a`, or in `/mnt/c/a` and `/c/a` as WSL and Git Bash write it.
fn drive_path(path: &str) -> Option<&str> {
    if path::drive(path).is_some() {
        return Some(&path[2..]);
    }
    let rest = path.strip_prefix("/mnt").unwrap_or(path);
    matches!(rest.as_bytes(), [b'/', b'c'..=b'h'] | [b'/', b'c'..=b'h', b'/', ..])
        .then(|| &rest[2..])
}

pub(super) fn is_in_system(path: &str) -> bool {
    let top = path.strip_prefix('/').and_then(|rest| rest.split('/').next());
    top.is_some_and(|top| among(SYSTEM_TREES, top)) || below("C:/Windows", path).is_some()
}

pub(super) fn is_disk(path: &str) -> bool {
    let is_disk = |name: &str| {
        name.starts_with(crate::shell::UNKNOWN)
            || DISKS.split(' ').any(|start| name.starts_with(start))
    };
    path.strip_prefix("/dev/").is_some_and(is_disk) || path.to_lowercase().contains("physicaldrive")
}

/// Judging a path takes a step for each folder above it.
pub(super) fn is_too_deep(path: &str) -> bool {
    path.matches('/').nth(MAX_FOLDERS).is_some()
}
