//! AMX Mod X's side of a server: where RACC's module goes, and what may be wrong with it.

use anyhow::Result;
use racc_admin::server_files::Binary;
use racc_base::limits::stays_inside;

use super::doctor::Finding;
use super::game::GameFolder;
use super::list::PluginList;
use super::package::Package;
use super::plan::InstallPlan;
use super::{HOME, Target};

const FOLDER: &str = "addons/amxmodx";
/// The folder of an archive that holds the module and `racc.inc`.
pub const PACKED: &str = "amxmodx";

pub struct InstalledAmxx {
    /// The module's file, and where it belongs.
    name: &'static str,
    module: String,
    /// `modules.ini`.
    list: String,
}

impl InstalledAmxx {
    /// `None` if the server has none.
    pub fn find(game: &GameFolder, target: Target) -> Result<Option<InstalledAmxx>> {
        let name = match target {
            Target::LinuxI386 => "racc_amxx_i386.so",
            Target::WindowsI386 => "racc_amxx.dll",
            Target::LinuxAmd64 | Target::LinuxArm64 => return Ok(None),
        };
        let core = PluginList::read(game, &format!("{FOLDER}/configs/core.ini"))?.entries();
        let place = |key: &str, usual: &str| {
            let named = core
                .iter()
                .rfind(|it| it.key == key)
                .map(|it| it.value.trim_start_matches("./").trim_end_matches('/'));
            named
                .filter(|it| stays_inside(it))
                .map_or_else(|| format!("{FOLDER}/{usual}"), String::from)
        };
        let modules = place("amxx_modulesdir", "modules");
        Ok(game.path(&modules).is_dir().then(|| InstalledAmxx {
            name,
            module: format!("{modules}/{name}"),
            list: place("amxx_modules", "configs/modules.ini"),
        }))
    }

    /// No list is changed: AMX Mod X loads the module for the first plugin that includes `racc.inc`.
    pub fn copy_module(
        &self,
        plan: &mut InstallPlan,
        game: &GameFolder,
        package: &Package,
    ) -> Result<()> {
        let includes = format!("{FOLDER}/scripting/include");
        let include = game
            .path(&includes)
            .is_dir()
            .then(|| ("racc.inc", format!("{includes}/racc.inc")));
        for (name, path) in [(self.name, self.module.clone())]
            .into_iter()
            .chain(include)
        {
            let packed = format!("{PACKED}/{name}");
            if let Some((_, content)) = package.files.iter().find(|it| it.0 == packed)
                && plan.put(&path, content, name == self.name)?
            {
                plan.note(format!("{path}: copy it, for AMX Mod X"));
            }
        }
        Ok(())
    }

    pub fn examine(&self, game: &GameFolder, target: Target) -> Result<Finding> {
        let (module, advice) = (
            &self.module,
            format!("Run `racc install` from the archive for {}", target.name()),
        );
        let Some(file) = game.read(module)? else {
            let list = game.read(&self.list)?.unwrap_or_default();
            let is_ours = |line: &[u8]| {
                line.trim_ascii()
                    .split(|byte| b"_. \t;".contains(byte))
                    .next()
                    == Some(b"racc")
            };
            return Ok(match list.split(|&byte| byte == b'\n').position(is_ours) {
                Some(line) => Finding::Problem(format!(
                    "{}:{} lists RACC's module, and there is no {module}. {advice}",
                    self.list,
                    line + 1
                )),
                None => Finding::Warning(format!(
                    "there is no {module}, so AMX Mod X's plugins cannot reach RACC. {advice}"
                )),
            });
        };
        let fault = match Binary::read(&game.path(module), target.platform()) {
            Ok(binary) if binary.has("AMXX_Attach") => None,
            Ok(_) => Some("it is not a module".into()),
            Err(cause) => Some(cause.to_string()),
        };
        let packed = format!("{HOME}/{PACKED}/{}", self.name);
        Ok(match fault {
            Some(fault) => Finding::Problem(format!("{module}: {fault}. {advice}")),
            None if game.read(&packed)?.is_some_and(|it| it != file) => Finding::Warning(format!(
                "{module} is not the same version as {packed}. {advice}"
            )),
            None => Finding::Fine(format!("AMX Mod X has RACC's module in {module}")),
        })
    }
}
