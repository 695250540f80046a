//! What the Rust workers share: the protocol of `bench/peers/worker.py`, and Arrow files.

use std::fs::File;
use std::hint::black_box;
use std::io::stdin;
use std::time::Instant;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::SchemaRef;

/// The allocator that Arrow C++ uses, and that DataFusion's manual recommends.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub trait Task {
    /// Does the work once, and drops the result.
    fn run(&mut self) -> Result<()>;
    /// Does the work, and writes the result for the driver to check.
    fn save(&mut self, path: &str) -> Result<()>;
}

/// Answers requests until standard input ends. `prepare` makes a task of its name and arguments.
pub fn serve(prepare: fn(&[&str]) -> Result<Box<dyn Task>>) -> Result<()> {
    let mut task = None;
    for line in stdin().lines() {
        let line = line?;
        let words: Vec<&str> = line.split('\t').collect();
        let answer = match (words.as_slice(), &mut task) {
            (["prepare", what @ ..], task) => {
                *task = None;
                prepare(what).map(|prepared| *task = Some(prepared)).map(|()| String::new())
            }
            (["save", path], Some(task)) => task.save(path).map(|()| String::new()),
            (["time", runs], Some(task)) => time(task.as_mut(), runs.parse()?),
            _ => Err(format!("unexpected request: {line}").into()),
        };
        match answer {
            Ok(text) => println!("ok\t{text}"),
            Err(error) => println!("error\t{}", error.to_string().replace('\n', " ")),
        }
    }
    Ok(())
}

fn time(task: &mut dyn Task, runs: u64) -> Result<String> {
    let start = Instant::now();
    for _ in 0..runs {
        task.run()?;
    }
    Ok(start.elapsed().as_secs_f64().to_string())
}

pub fn read_schema(path: &str) -> Result<SchemaRef> {
    Ok(StreamReader::try_new_buffered(File::open(path)?, None)?.schema())
}

pub fn read_batches(path: &str) -> Result<Vec<RecordBatch>> {
    let reader = StreamReader::try_new_buffered(File::open(path)?, None)?;
    Ok(reader.collect::<std::result::Result<_, _>>()?)
}

pub fn write_batches(path: &str, batches: &[RecordBatch]) -> Result<()> {
    let schema = batches.first().ok_or("the result has no rows")?.schema();
    let mut writer = StreamWriter::try_new_buffered(File::create(path)?, &schema)?;
    for batch in batches {
        writer.write(batch)?;
    }
    Ok(writer.finish()?)
}

/// The arguments of each call. A file holds the values that one argument takes in turn.
pub fn read_calls(paths: &[&str]) -> Result<Vec<Vec<ArrayRef>>> {
    let files = paths.iter().map(|path| read_batches(path)).collect::<Result<Vec<_>>>()?;
    let count = files.iter().map(Vec::len).max().unwrap_or(0);
    let call = |i: usize| files.iter().map(|file| file[i % file.len()].column(0).clone()).collect();
    Ok((0..count).map(call).collect())
}

/// A task that makes the next of `calls` at each run.
pub fn rotating<A: 'static>(
    calls: Vec<A>,
    kernel: impl Fn(&A) -> Result<ArrayRef> + 'static,
) -> Box<dyn Task> {
    Box::new(Rotating { calls, kernel, next: 0 })
}

struct Rotating<A, K> {
    calls: Vec<A>,
    kernel: K,
    next: usize,
}

impl<A, K: Fn(&A) -> Result<ArrayRef>> Task for Rotating<A, K> {
    fn run(&mut self) -> Result<()> {
        black_box((self.kernel)(&self.calls[self.next])?);
        self.next = if self.next + 1 == self.calls.len() { 0 } else { self.next + 1 };
        Ok(())
    }

    fn save(&mut self, path: &str) -> Result<()> {
        let mut batches = Vec::new();
        for call in &self.calls {
            let column = ("result", (self.kernel)(call)?, true);
            batches.push(RecordBatch::try_from_iter_with_nullable([column])?);
        }
        write_batches(path, &batches)
    }
}
