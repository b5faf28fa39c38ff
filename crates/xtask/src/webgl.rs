//! Compiles ESSL in headless Chromium's WebGL.

use std::{path::Path, process::Command};

use anyhow::{Context, Result};
use hachure::{GlslVersion, Stage, Target, Translation};

pub const BROWSER: &str = "chromium";

/// Compiles `SHADERS`, and leaves their logs as the page's text: `null` for each that compiled.
const SCRIPT: &str = r#"
const contexts = ["webgl", "webgl2"].map(kind => document.createElement("canvas").getContext(kind));
contexts.forEach(gl => gl.getSupportedExtensions().forEach(name => gl.getExtension(name)));
const logs = SHADERS.map(([version, isVertex, source]) => {
    const gl = contexts[version], shader = gl.createShader(isVertex ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    return gl.getShaderParameter(shader, gl.COMPILE_STATUS) ? null : gl.getShaderInfoLog(shader);
});
document.body.textContent = JSON.stringify(logs);
"#;

/// Each translation's name, with WebGL's objection to it if there is one.
pub fn compile(translations: Vec<(String, Translation)>, scratch: &Path) -> Result<Vec<(String, Option<String>)>> {
    let row = |it: &Translation| {
        (
            usize::from(it.target() != Target::Glsl(GlslVersion::es(100))),
            it.stage() == Stage::Vertex,
            it.code().to_string(),
        )
    };
    let shaders = serde_json::to_string(&translations.iter().map(|(_, it)| row(it)).collect::<Vec<_>>())?;
    std::fs::write(scratch.join("compile.js"), format!("const SHADERS = {shaders};{SCRIPT}"))?;
    let page = scratch.join("page.html");
    std::fs::write(&page, r#"<meta charset="utf-8"><body><script src="compile.js"></script>"#)?;
    let output = Command::new(BROWSER)
        .args(["--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--no-first-run", "--dump-dom"])
        .args(["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"])
        .args(is_root(scratch).then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", scratch.join("profile").display()))
        .arg(page)
        .output()?;
    let page = String::from_utf8_lossy(&output.stdout);
    let body = page.split_once("<body>").and_then(|(_, rest)| rest.split_once("</body>")).map_or("", |(body, _)| body);
    let logs: Vec<Option<String>> = serde_json::from_str(body).context("the browser has no WebGL")?;
    Ok(translations.into_iter().map(|(name, _)| name).zip(logs).collect())
}

/// Whether this process, which made `scratch`, runs as root. Chromium has no sandbox for root.
#[cfg(unix)]
fn is_root(scratch: &Path) -> bool {
    scratch.metadata().is_ok_and(|metadata| std::os::unix::fs::MetadataExt::uid(&metadata) == 0)
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}
