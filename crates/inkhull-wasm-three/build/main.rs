//! Translates every entry point of the outline shaders from WGSL to GLSL that three.js can feed.
//!
//! naga's output is rewired at its edges only:
//!
//! | WGSL | GLSL | why |
//! |---|---|---|
//! | overrides | constants, from the macro `VARIANT` | one source serves every variant |
//! | the uniform block | the array `frame_words` | the plan's bytes go in as they are |
//! | its `origin_px` | a uniform of its own | WebGL's viewport may start outside the target |
//! | the texture at `@binding(n)` | the sampler `binding_n` | both stages share it |
//! | `main` | `entry_point`, within a `main` from `glsl/` | logarithmic depth |

mod minify;

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use naga::back::glsl;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, Module, ScalarKind, ShaderStage, TypeInner};

/// The second is a link to the first, which `cargo package` follows and a checkout on Windows may not.
const SHADERS: [&str; 2] = ["../inkhull-wgpu/src/shaders", "shaders"];

/// An override's name, and its value as both languages write it.
type Override<'a> = (&'a str, &'a str);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = SHADERS[usize::from(!fs::exists(SHADERS[0])?)];
    println!("cargo::rerun-if-changed={folder}");
    let read = |name| fs::read_to_string(format!("{folder}/{name}.wgsl"));
    let source = ["frame", "placement", "stroke", "edge", "mesh", "flood"]
        .map(read)
        .into_iter()
        .collect::<Result<String, _>>()?;

    // naga would fold overrides into the code. As private variables they keep their names.
    let (mut wgsl, mut overrides) = (String::new(), Vec::new());
    for line in source.lines() {
        match line.strip_prefix("override ").and_then(|rest| rest.trim_end_matches(';').split_once(" = ")) {
            Some((typed_name, value)) => {
                writeln!(wgsl, "var<private> {typed_name};")?;
                overrides.push((typed_name.split(':').next().unwrap_or_default(), value));
            }
            None => writeln!(wgsl, "{line}")?,
        }
    }
    let module = naga::front::wgsl::parse_str(&wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&wgsl)));
    let (mut table, mut minifier) = (String::from("&["), minify::Minifier::default());
    for entry in &module.entry_points {
        let glsl = minifier.minify(&rewire(&translate(&module, entry.stage, &entry.name)?, &module, entry, &overrides));
        write!(table, "({:?}, {glsl:?}),", entry.name)?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("shaders.rs"), table + "]")?)
}

fn translate(module: &Module, stage: ShaderStage, entry_point: &str) -> Result<String, Box<dyn std::error::Error>> {
    let checks = ValidationFlags::all() - ValidationFlags::CONTROL_FLOW_UNIFORMITY;
    let mut module = module.clone();
    module.entry_points.retain(|entry| entry.name == entry_point);
    // Without names, values that are used once get no variable.
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    functions
        .chain(module.entry_points.iter_mut().map(|entry| &mut entry.function))
        .for_each(|it| it.named_expressions.clear());
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    let info = Validator::new(checks, Capabilities::default()).validate(&module)?;
    let options = glsl::Options {
        version: glsl::Version::Embedded { version: 300, is_webgl: true },
        writer_flags: glsl::WriterFlags::empty(),
        ..Default::default()
    };
    let pipeline = glsl::PipelineOptions { shader_stage: stage, entry_point: entry_point.into(), multiview: None };
    let mut text = String::new();
    glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())?.write()?;
    Ok(text)
}

fn rewire(glsl: &str, module: &Module, entry: &naga::EntryPoint, overrides: &[Override]) -> String {
    let stage = entry.stage;
    let suffix = if stage == ShaderStage::Vertex { "vs" } else { "fs" };
    let (declaration, reads) = frame_words(module);
    let block = format!("_group_0_binding_0_{suffix}");
    let mut glsl =
        reads.iter().fold(glsl.to_owned(), |glsl, (member, read)| glsl.replace(&format!("{block}.{member}"), read));
    if let Some(start) = glsl.find("struct Frame ") {
        glsl.replace_range(start..start + glsl[start..].find("};").unwrap_or_default() + 2, "");
    }
    for binding in module.global_variables.iter().filter_map(|(_, global)| global.binding).map(|at| at.binding) {
        glsl = glsl.replace(&format!("_group_0_binding_{binding}_{suffix}"), &format!("binding_{binding}"));
    }

    let mut out = String::new();
    for line in glsl
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("#version") && !line.starts_with("precision "))
    {
        let words: Vec<&str> = line.trim_end_matches(';').split(' ').collect();
        let line = if line.starts_with("layout(std140) uniform") {
            declaration.clone()
        } else if let [kind, name, "=", _] = words[..]
            && let Some((_, value)) = overrides.iter().find(|(known, _)| *known == name)
        {
            format!("const {kind} {name} = {value};")
        } else {
            line.replace("void main()", "void entry_point()")
                .replace("gl_FragCoord", "frag_coord")
                .replace("gl_FragDepth", "frag_depth")
        };
        out += &line;
        out.push('\n');
    }
    if glsl.contains("gl_FragDepth") {
        out += "#define WRITES_DEPTH\n";
    }
    if entry.name == "elect_fullest" {
        out += "#define WRITES_RANK\n";
    }
    let wrapper = if stage == ShaderStage::Vertex {
        include_str!("../glsl/vertex.glsl")
    } else {
        include_str!("../glsl/fragment.glsl")
    };
    let code: Vec<&str> = wrapper.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect();
    code.join("\n").replace("ENTRY_POINT", &out)
}

/// The declaration of `frame_words`; and for each member of the uniform block, its name and how to read it from there.
fn frame_words(module: &Module) -> (String, Vec<(&str, String)>) {
    let block = module.global_variables.iter().find(|(_, global)| global.space == AddressSpace::Uniform);
    let Some(TypeInner::Struct { members, span }) = block.map(|(_, global)| &module.types[global.ty].inner) else {
        panic!("the frame's uniforms are not a struct");
    };
    let mut reads = Vec::new();
    for member in members {
        let name = member.name.as_deref().unwrap_or_default();
        let read = |offset: u32, count: usize, kind| {
            let words = format!("frame_words[{}].{}", offset / 16, &"xyzw"[offset as usize % 16 / 4..][..count]);
            match kind {
                ScalarKind::Uint => words,
                ScalarKind::Float => format!("uintBitsToFloat({words})"),
                _ => panic!("{name} is neither u32 nor f32"),
            }
        };
        let value = match module.types[member.ty].inner {
            _ if name == "origin_px" => "origin_px".into(),
            TypeInner::Scalar(scalar) => read(member.offset, 1, scalar.kind),
            TypeInner::Vector { size, scalar } => read(member.offset, size as usize, scalar.kind),
            TypeInner::Matrix { columns, rows: naga::VectorSize::Quad, scalar } => {
                let reads: Vec<_> =
                    (0..columns as u32).map(|at| read(member.offset + 16 * at, 4, scalar.kind)).collect();
                format!("mat{}x4({})", columns as u32, reads.join(", "))
            }
            _ => panic!("{name} is not a scalar, a vector or a matrix of four rows"),
        };
        reads.push((name, value));
    }
    (format!("uniform uvec4 frame_words[{}]; uniform vec2 origin_px;", span.div_ceil(16)), reads)
}
