//! Writes the TypeScript types of every command and event.

use std::{
    any::TypeId,
    collections::{BTreeSet, HashSet},
};

use ts_rs::{Config, TS, TypeVisitor};

use crate::{commands, events::Event};

pub struct Bindings {
    config: Config,
    seen: HashSet<TypeId>,
    /// Two types of one name both stay, so that `tsc` reports them.
    declarations: BTreeSet<String>,
}

impl Bindings {
    /// The name of a type, which is declared along with all that it uses.
    pub fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            self.declarations.insert(format!("export {}", T::decl(&self.config)));
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

pub fn typescript() -> String {
    let mut bindings = Bindings {
        config: Config::new().with_large_int("number"),
        seen: HashSet::new(),
        declarations: BTreeSet::new(),
    };
    bindings.visit::<ballast_core::Error>();
    bindings.visit::<Event>();
    let table: BTreeSet<String> = commands::all()
        .map(|command| {
            let signature = (command.describe)(&mut bindings);
            let fields: Vec<String> =
                signature.arguments.iter().map(|(name, kind)| format!("{name}: {kind}")).collect();
            let arguments = if fields.is_empty() {
                "void".into()
            } else {
                format!("{{ {} }}", fields.join(", "))
            };
            format!("  {}: {{ args: {arguments}, result: {} }},\n", command.name, signature.result)
        })
        .collect();
    format!(
        "// Written by scripts/bindings from src-tauri/src/commands. Do not edit.\n\n\
         export type Commands = {{\n{}}};\n\n{}",
        String::from_iter(table),
        Vec::from_iter(bindings.declarations).join("\n\n"),
    )
}
