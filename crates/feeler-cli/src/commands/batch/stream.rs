//! Lines of standard input, as they arrive.
//!
//! A thread reads ahead. So a program that writes one line and waits gets its answer at once, while lines that come
//! faster than they are answered gather into runs that keep every core busy. And a program that writes all its cases
//! before it reads any answer is never blocked.

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Condvar, Mutex};

/// The most that is read ahead, and the longest line: the same as the limit on a file of cases.
const MAX_BYTES: usize = 1 << 30;
/// The most that is handed on at once, unless one line is longer: some thousands of cases.
const RUN_BYTES: usize = 1 << 21;

/// The count of bytes that are read but not yet handed on, and the signal that it has fallen.
type Backlog = (Mutex<usize>, Condvar);

pub struct Stream {
    lines: Receiver<io::Result<Vec<u8>>>,
    backlog: Arc<Backlog>,
}

impl Stream {
    pub fn of_standard_input() -> Self {
        let ((sender, lines), backlog) = (mpsc::channel(), Arc::<Backlog>::default());
        let shared = Arc::clone(&backlog);
        std::thread::spawn(move || {
            let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(io::stdin().lock());
            let (mut input, (waiting, fallen)) = (BufReader::with_capacity(RUN_BYTES, decoded), &*shared);
            while let Some(lines) = read_lines(&mut input).transpose() {
                let is_last = lines.is_err();
                let waiting = waiting.lock().and_then(|waiting| fallen.wait_while(waiting, |bytes| *bytes > MAX_BYTES));
                *waiting.expect("nothing panics under the lock") += lines.as_ref().map_or(0, Vec::len);
                if sender.send(lines).is_err() || is_last {
                    break;
                }
            }
        });
        Self { lines, backlog }
    }

    /// Waits for a line, and returns it with those that have come after it. None at the end of the input.
    pub fn next_lines(&mut self) -> io::Result<Option<Vec<u8>>> {
        let Ok(first) = self.lines.recv() else { return Ok(None) };
        let mut run = first?;
        while run.len() < RUN_BYTES
            && let Ok(more) = self.lines.try_recv()
        {
            run.extend(more?);
        }
        let (waiting, fallen) = &*self.backlog;
        *waiting.lock().expect("nothing panics under the lock") -= run.len();
        fallen.notify_one();
        Ok(Some(run))
    }
}

/// Waits for one line, and adds the whole lines that came with it.
fn read_lines(input: &mut BufReader<impl Read>) -> io::Result<Option<Vec<u8>>> {
    let mut lines = Vec::new();
    if input.take(MAX_BYTES as u64).read_until(b'\n', &mut lines)? == MAX_BYTES {
        return Err(io::Error::other("a line is beyond the limit of 1 GiB"));
    }
    let whole = input.buffer().iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    lines.extend_from_slice(&input.buffer()[..whole]);
    input.consume(whole);
    Ok((!lines.is_empty()).then_some(lines))
}
