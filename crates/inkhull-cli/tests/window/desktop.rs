//! An X server of the test's own, and a user at it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::*;
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

/// Only a broken program takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A process that ends with the test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Tries until there is a result.
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

pub struct Desktop {
    pub display: String,
    x: RustConnection,
    root: Window,
    _server: Process,
}

impl Desktop {
    pub fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -screen 0 400x300x24 -nolisten tcp".split(' ')).stdout(Stdio::piped());
        let mut server = Process(command.spawn().expect("Xvfb is installed; `cargo xtask test` sees to that"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let (x, screen) = x11rb::connect(Some(&display)).unwrap();
        Self { display, root: x.setup().roots[screen].root, x, _server: server }
    }

    /// The one window on show, which gets the focus. It is at the top left, as there is no window manager.
    pub fn window(&self) -> Window {
        let is_shown = |window: &Window| {
            self.x.get_window_attributes(*window).unwrap().reply().is_ok_and(|it| it.map_state == MapState::VIEWABLE)
        };
        let children = || self.x.query_tree(self.root).unwrap().reply().unwrap().children;
        let window = eventually("a window", || children().into_iter().find(is_shown));
        self.x.set_input_focus(InputFocus::PARENT, window, CURRENT_TIME).unwrap().check().unwrap();
        window
    }

    pub fn title(&self, window: Window) -> String {
        let title = self.x.get_property(false, window, self.atom("_NET_WM_NAME"), AtomEnum::ANY, 0, 1000).unwrap();
        String::from_utf8(title.reply().unwrap().value).unwrap()
    }

    /// The red, green and blue of each pixel.
    pub fn pixels(&self, window: Window) -> Vec<[u8; 3]> {
        let size = self.x.get_geometry(window).unwrap().reply().unwrap();
        let image = self.x.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, size.width, size.height, !0).unwrap();
        image.reply().unwrap().data.as_chunks().0.iter().map(|&[b, g, r, _]| [r, g, b]).collect()
    }

    pub fn resize(&self, window: Window, width: u32, height: u32) {
        self.x
            .configure_window(window, &ConfigureWindowAux::new().width(width).height(height))
            .unwrap()
            .check()
            .unwrap();
    }

    /// Presses and releases the key of an ASCII character that needs no Shift.
    pub fn press(&self, character: char) {
        let (first, last) = (self.x.setup().min_keycode, self.x.setup().max_keycode);
        let map = self.x.get_keyboard_mapping(first, last - first + 1).unwrap().reply().unwrap();
        let index = map.keysyms.chunks(map.keysyms_per_keycode.into()).position(|key| key[0] == u32::from(character));
        for kind in [KEY_PRESS_EVENT, KEY_RELEASE_EVENT] {
            self.fake(kind, first + index.unwrap() as u8, 0);
        }
    }

    /// Drags to the right, with the left button.
    pub fn drag(&self, length_px: i16) {
        self.fake(MOTION_NOTIFY_EVENT, 0, 50);
        self.fake(BUTTON_PRESS_EVENT, 1, 0);
        self.fake(MOTION_NOTIFY_EVENT, 0, 50 + length_px);
        self.fake(BUTTON_RELEASE_EVENT, 1, 0);
    }

    /// Drops a file, as a file manager does (the XDND protocol).
    pub fn drop_file(&self, window: Window, path: &Path) {
        let (source, uris) = (self.x.generate_id().unwrap(), self.atom("text/uri-list"));
        let plain = CreateWindowAux::new();
        self.x.create_window(0, source, self.root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &plain).unwrap();
        self.x.set_selection_owner(source, self.atom("XdndSelection"), CURRENT_TIME).unwrap();
        let tell = |name: &str, data: [u32; 5]| {
            let message = ClientMessageEvent::new(32, window, self.atom(name), data);
            self.x.send_event(false, window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
        };
        tell("XdndEnter", [source, 5 << 24, uris, 0, 0]);
        tell("XdndPosition", [source, 0, 0, CURRENT_TIME, self.atom("XdndActionCopy")]);
        let SelectionRequestEvent { time, requestor, selection, target, property, .. } =
            eventually("a request for the file's name", || match self.x.poll_for_event().unwrap() {
                Some(Event::SelectionRequest(request)) => Some(request),
                _ => None,
            });
        let list = format!("file://{}\r\n", path.display());
        self.x.change_property8(PropMode::REPLACE, requestor, property, uris, list.as_bytes()).unwrap();
        let (response_type, sequence) = (SELECTION_NOTIFY_EVENT, 0);
        let answer = SelectionNotifyEvent { response_type, sequence, time, requestor, selection, target, property };
        self.x.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap();
        tell("XdndDrop", [source, 0, CURRENT_TIME, 0, 0]);
    }

    fn fake(&self, kind: u8, detail: u8, x_px: i16) {
        self.x.xtest_fake_input(kind, detail, CURRENT_TIME, NONE, x_px, 50, 0).unwrap().check().unwrap();
    }

    fn atom(&self, name: &str) -> Atom {
        self.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }
}
