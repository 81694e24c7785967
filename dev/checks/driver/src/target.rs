//! The targets, and building the subject for them.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tools::{Result, output};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arch {
    X86,
    Aarch64,
    CortexM,
    RiscV,
}

pub struct Target {
    pub name: &'static str,
    pub triple: &'static str,
    pub arch: Arch,
    pub backends: &'static [&'static str],
    pub levels: &'static [&'static str],
    /// Builds with `gaussian_leaky_multiplier`, and keeps secrets out of long multiplies too.
    pub leaky_multiplier: bool,
    /// Builds Falcon's cases alone, with the feature `falcon_doubles`.
    pub falcon_doubles: bool,
}

/// Slowest first, so that all cores stay busy to the end.
pub const TARGETS: [Target; 8] = [
    Target {
        name: "x86-64",
        triple: "x86_64-unknown-linux-gnu",
        arch: Arch::X86,
        backends: &["scalar", "avx2", "avx512", "avx512-ifma"],
        levels: LEVELS,
        leaky_multiplier: false,
        falcon_doubles: false,
    },
    Target {
        name: "aarch64",
        triple: "aarch64-unknown-linux-gnu",
        arch: Arch::Aarch64,
        backends: &["scalar", "neon"],
        levels: LEVELS,
        leaky_multiplier: false,
        falcon_doubles: false,
    },
    Target::small("cortex-m4", "thumbv7em-none-eabihf", Arch::CortexM),
    Target::small("cortex-m0", "thumbv6m-none-eabi", Arch::CortexM),
    Target::small("riscv32", "riscv32imac-unknown-none-elf", Arch::RiscV),
    Target {
        levels: &["s"],
        leaky_multiplier: true,
        ..Target::small("leaky-multiplier", "thumbv7em-none-eabihf", Arch::CortexM)
    },
    Target::doubles("x86-64-doubles", "x86_64-unknown-linux-gnu", Arch::X86),
    Target::doubles("aarch64-doubles", "aarch64-unknown-linux-gnu", Arch::Aarch64),
];

const LEVELS: &[&str] = &["3", "s", "z"];

impl Target {
    const fn small(name: &'static str, triple: &'static str, arch: Arch) -> Self {
        Self {
            name,
            triple,
            arch,
            backends: &["scalar"],
            levels: LEVELS,
            leaky_multiplier: false,
            falcon_doubles: false,
        }
    }

    const fn doubles(name: &'static str, triple: &'static str, arch: Arch) -> Self {
        Self { falcon_doubles: true, ..Self::small(name, triple, arch) }
    }

    /// CI has no time for the 64-bit targets' slowest build, or for every level of a feature.
    pub fn is_in_ci(&self, level: &str) -> bool {
        match self.arch {
            _ if self.falcon_doubles => level == "3",
            Arch::X86 | Arch::Aarch64 => level != "z",
            Arch::CortexM | Arch::RiscV => true,
        }
    }

    /// Builds the subject at an optimization level, and returns its path.
    pub fn build(&self, level: &str) -> Result<PathBuf> {
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        // Cargo locks its directory, so builds that run side by side each need their own.
        let directory = workspace.join(format!("target/{}-{level}", self.name));
        let profile = format!("opt-{level}");
        let libraries = format!("-Clink-arg=-L{}", empty_system_libraries(&directory)?.display());
        let mut flags = vec![
            "--cfg=gaussian_valgrind",
            "-Clinker=rust-lld",
            "-Clinker-flavor=ld.lld",
            "-Crelocation-model=static",
            "-Clink-arg=-Tsubject/link.ld",
            &libraries,
        ];
        flags.extend(self.leaky_multiplier.then_some("--cfg=gaussian_leaky_multiplier"));
        output(
            Command::new("cargo")
                .args(["build", "--quiet", "--package", "subject", "--profile", &profile])
                .args(self.falcon_doubles.then_some("--features=falcon_doubles"))
                .args(["--target", self.triple, "--target-dir"])
                .arg(&directory)
                .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
                .current_dir(&workspace),
        )?;
        Ok(directory.join(self.triple).join(profile).join("subject"))
    }
}

/// CPU detection on AArch64 asks the linker for the C library. The subject defines what it uses.
fn empty_system_libraries(directory: &Path) -> Result<PathBuf> {
    let libraries = directory.join("empty");
    std::fs::create_dir_all(&libraries)?;
    for name in ["c", "dl", "m", "pthread", "rt", "util"] {
        std::fs::write(libraries.join(format!("lib{name}.a")), "!<arch>\n")?;
    }
    Ok(libraries)
}
