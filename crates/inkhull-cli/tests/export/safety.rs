//! A write that cannot finish leaves the folder as it was.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::shapes::knot;
use crate::{Folder, obj};

#[test]
fn a_disk_with_no_room_harms_nothing() {
    let folder = Folder::new();
    folder.write("knot.obj", obj(&knot(96, 16), [0.0; 3]));
    for (command, name) in
        [("render", "a.png"), ("render", "a.svg"), ("render", "a.gif"), ("render", "a.apng"), ("bake", "a.glb")]
    {
        folder.write(name, "an earlier file");
        let mut limited = Command::new("sh");
        let script = format!("ulimit -f 1; exec \"$0\" {command} knot.obj -o {name} --size 200");
        limited.current_dir(folder.0.path()).args(["-c", &script, env!("CARGO_BIN_EXE_inkhull")]);
        if cfg!(target_os = "linux") {
            // The limit would hold for Mesa's cache too, and for the files that its Vulkan driver keeps memory in.
            limited.env("MESA_SHADER_CACHE_DISABLE", "true").env("WGPU_BACKEND", "gl");
        }
        folder.assert_refuses(limited, 1, &["cannot write", name, "room"]);
    }
}

#[test]
fn ctrl_c_harms_nothing() {
    let folder = Folder::new();
    folder.write("a.gif", "an earlier film");
    folder.write("a-0000.png", "an earlier frame");
    let before = folder.contents();
    for (name, draft_count) in [("a.gif", 1), ("a.png", 3)] {
        let mut child =
            folder.command(&format!("render cube.obj -o {name} --size 200 --frames 10000")).spawn().unwrap();
        while std::fs::read_dir(folder.0.path()).unwrap().count() < before.len() + draft_count {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(2));
        assert!(folder.contents() == before);
    }
}

#[test]
fn a_warning_that_nobody_reads_stops_nothing() {
    let folder = Folder::new();
    folder.write("bare.obj", format!("mtllib gone.mtl\nusemtl m\n{}", obj(&knot(24, 6), [0.0; 3])));
    assert!(!folder.run("inspect bare.obj").stderr.is_empty());
    for line in ["inspect bare.obj", "render bare.obj -o bare.svg"] {
        let unread = std::io::pipe().unwrap().1;
        assert!(folder.command(line).stderr(unread).output().unwrap().status.success(), "{line}");
    }
}
