//! `doctor`: why a host is not doing what its files say. It changes nothing, and runs nothing but
//! Ballast itself.

mod hooks;
mod program;
mod project;

use std::path::PathBuf;

use serde::Serialize;
use ts_rs::TS;

use super::{
    documents,
    finding::{Check, Finding, Mend, Status},
    layout::{self, ANTIGRAVITY_FOLDERS},
    mcp, record,
};
use crate::{
    base::Result,
    host::Host,
    project::{Status as ProjectStatus, Workspace},
};

const RUN_INIT: &str = "Run `ballast init`.";

#[derive(Clone, Debug, Serialize, TS)]
pub struct Diagnosis {
    pub healthy: bool,
    pub hosts: Vec<Host>,
    pub checks: Vec<Finding>,
}

/// With `strict`, a warning makes the project unhealthy too.
pub fn doctor(workspace: &Workspace, strict: bool) -> Diagnosis {
    let (root, hosts) = (&workspace.root, record::hosts_in_use(workspace));
    let health = workspace.health();
    let mut checks = vec![project::setup(workspace, &hosts, &health)];
    checks.extend(hosts.iter().map(|host| hooks::wiring(workspace, *host)));
    checks.extend(hosts.iter().flat_map(|host| project::assets(root, *host)));
    checks.extend(program::installed(&workspace.env));
    checks.extend(hosts.iter().filter_map(|host| program::test_event(workspace, *host)));
    if let Ok(Some(health)) = &health {
        checks.extend([project::events(health), project::backups(health)]);
    }
    checks.extend(project::faults(workspace));
    if hosts.contains(&Host::Claude) {
        checks.extend(hooks::claude(workspace));
    }
    if hosts.is_empty() || hosts.contains(&Host::Antigravity) {
        let bases = bases(workspace);
        checks.extend(hooks::antigravity(workspace, &bases));
        checks.push(hooks::trust(workspace));
        checks.extend(documents::check(root, &bases));
        checks.extend(documents::retired(root));
        checks.extend(mcp::check(root, &bases));
    } else {
        checks.extend(hooks::unused_antigravity(workspace));
    }
    checks.extend(documents::placeholders(root));
    checks.extend(project::config_and_plan(workspace));
    checks.extend(project::store(health));
    let failing = if strict { Status::Warn } else { Status::Fail };
    Diagnosis { healthy: checks.iter().all(|finding| finding.status < failing), hosts, checks }
}

/// [`Workspace::status`], with lost wiring among its warnings.
pub fn status(workspace: &Workspace) -> Result<ProjectStatus> {
    Ok(with_alerts(workspace, workspace.status()?))
}

/// [`Workspace::best_status`], with lost wiring among its warnings.
pub fn best_status(workspace: &Workspace) -> Result<ProjectStatus> {
    Ok(with_alerts(workspace, workspace.best_status()?))
}

fn with_alerts(workspace: &Workspace, mut status: ProjectStatus) -> ProjectStatus {
    for host in record::hosts_in_use(workspace) {
        if let Finding { message, fix: Some(fix), .. } = hooks::wiring(workspace, host) {
            status.warnings.push(format!("{message} {fix}"));
        }
    }
    status
}

/// Every folder that Antigravity loads from for this project: the workspace's, those of its parents
/// up to the repository's root, the global one, and the plugins in each.
fn bases(workspace: &Workspace) -> Vec<PathBuf> {
    let root = &workspace.root;
    let top = root.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    let opened = root.ancestors().take(top + 1);
    let own = opened.flat_map(|folder| ANTIGRAVITY_FOLDERS.map(|name| folder.join(name)));
    let mut bases: Vec<PathBuf> = Vec::new();
    let mut seen = Vec::new();
    for folder in own.chain([layout::global_folder(&workspace.env.home)]) {
        let plugins = layout::entries(&folder.join("plugins"));
        for base in std::iter::once(folder).chain(plugins) {
            // People link one spelling of the folder to another.
            let real = dunce::canonicalize(&base).ok().filter(|real| real.is_dir());
            if real.is_some() && !seen.contains(&real) {
                seen.push(real);
                bases.push(base);
            }
        }
    }
    bases
}

impl Check {
    /// A failure that running `init` again mends.
    fn needs_init(self, message: impl Into<String>) -> Finding {
        self.fail(message, RUN_INIT).mended_by(Mend::Init)
    }
}
