//! `inkhull bake`.

use std::io::Write;
use std::path::Path;

use inkhull::glam::UVec2;
use inkhull::scene::ModelFile;
use inkhull::{Color, LoadOptions, Width};
use inkhull_export::{Added, BakeError, BakeOptions, NormalStore};

use crate::args::parse_size;
use crate::batch::{BatchArgs, Job, Report, Task};
use crate::failure::Failure;
use crate::output::{self, Draft};

pub const EXAMPLES: &str = "Examples:
  inkhull bake robot.glb -o outlined.glb
  inkhull bake avatar.vrm -o outlined.vrm --width 0.004u --color '#302020'
  inkhull bake robot.glb -o smooth.glb --normals attribute
  inkhull bake props/ -o outlined/";

#[derive(clap::Args)]
pub struct BakeArgs {
    #[command(flatten)]
    batch: BatchArgs,
    /// The shell's thickness: 0.4u in the model's units, or 3px or 0.5% of a picture at the default framing
    #[arg(long, default_value = "3px", allow_hyphen_values = true)]
    width: Width,
    /// The size of that picture
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1024x1024", value_parser = parse_size)]
    size: UVec2,
    /// A CSS colour
    #[arg(long, default_value = "black")]
    color: Color,
    /// Store smooth normals for an engine's own outline shader, and no shell
    #[arg(long, value_name = "attribute|uv", conflicts_with_all = ["width", "size", "color"])]
    normals: Option<NormalStore>,
}

struct Bake {
    load: LoadOptions,
    options: BakeOptions,
}

pub fn run(&BakeArgs { ref batch, width, size, color, normals }: &BakeArgs) -> Result<(), Failure> {
    if width.amount() == 0.0 {
        return Err(Failure::usage("--width cannot be 0", "a shell needs a thickness"));
    }
    let is_folder = batch.format_among(&["glb", "vrm"])?.is_none();
    let job = Bake { load: batch.load_options(), options: BakeOptions { width, size_px: size, color, normals } };
    // Programs know an avatar by its extension.
    let extension = |input: &Path| if crate::batch::extension_of(input) == "vrm" { "vrm" } else { "glb" };
    batch.run(&job, is_folder.then_some(&extension))
}

impl Job for Bake {
    type Tools = ();
    type Loaded = Vec<u8>;

    fn start(&self) -> Result<(), Failure> {
        Ok(())
    }

    fn load(&self, input: &Path, report: &mut Report) -> Result<Vec<u8>, Failure> {
        let file = ModelFile::open(input, &self.load)?;
        let baked = inkhull_export::bake(&file.name, &file.bytes, file.side_files(), &self.options);
        report.files_read = file.files_read();
        let baked = baked.map_err(|error| match error {
            BakeError::Load(error) => error.into(),
            error => Failure::new(format!("cannot bake {input:?}: {error}"), error.help()),
        })?;

        let meshes = format!("{} mesh{}", baked.mesh_count, if baked.mesh_count == 1 { "" } else { "es" });
        let mut summary = match baked.added {
            Added::Normals { attribute } => {
                report.note("attribute", attribute.as_str());
                format!("outline normals as {attribute} on {meshes}")
            }
            Added::Shell { width_units, triangle_count } => {
                report.note("width_units", width_units);
                report.note("shell_triangles", triangle_count);
                let BakeOptions { width, size_px: UVec2 { x, y }, .. } = self.options;
                let decimals = (3.0 - width_units.log10().floor()).max(0.0) as usize;
                let mut summary =
                    format!("a shell of {triangle_count} triangles on {meshes}, {width_units:.decimals$}u thick");
                let in_px = width.to_px(1.0, y as f32).map(|px| (px * 100.0).round() / 100.0);
                summary.extend(in_px.map(|px| format!(", which is {px} px at the default framing of {x}x{y}")));
                summary
            }
        };
        summary.extend(baked.replaced.then_some("; it replaces an earlier bake"));
        report.note("meshes", baked.mesh_count);
        report.note("replaced", baked.replaced);
        report.note("passed_over", baked.passed_over);
        (report.summary, report.warnings) = (Some(summary), baked.warnings);
        Ok(baked.glb)
    }

    fn make(
        &self,
        (): &mut (),
        Task { output, .. }: &Task,
        glb: Vec<u8>,
        _: &mut Report,
    ) -> Result<Vec<Draft>, Failure> {
        let draft = Draft::write(output, |file| file.write_all(&glb));
        Ok(vec![draft.map_err(|error| output::cannot_write(output, error))?])
    }
}
