//! Races for arrow-json, arrow-select and arrow-ord.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_json::writer::LineDelimited;
use arrow_json::{ReaderBuilder, WriterBuilder};
use arrow_ord::cmp::not_distinct;
use arrow_schema::SchemaRef;
use arrow_select::filter::filter;
use arrow_select::take::{TakeOptions, take};
use worker::{Result, Task, read_batches, read_calls, read_schema, rotating, write_batches};

struct Decoding {
    text: Vec<u8>,
    schema: SchemaRef,
    batch_rows: usize,
}

impl Decoding {
    fn decode(&self, mut consume: impl FnMut(RecordBatch)) -> Result<()> {
        let builder = ReaderBuilder::new(self.schema.clone()).with_batch_size(self.batch_rows);
        let mut decoder = builder.build_decoder()?;
        let mut rest = self.text.as_slice();
        while !rest.is_empty() {
            rest = &rest[decoder.decode(rest)?..];
            if let Some(batch) = decoder.flush()? {
                consume(batch);
            }
        }
        Ok(())
    }
}

impl Task for Decoding {
    fn run(&mut self) -> Result<()> {
        self.decode(|batch| drop(black_box(batch)))
    }

    fn save(&mut self, path: &str) -> Result<()> {
        let mut batches = Vec::new();
        self.decode(|batch| batches.push(batch))?;
        write_batches(path, &batches)
    }
}

struct Writing {
    batches: Vec<RecordBatch>,
}

impl Writing {
    fn write(&self, sink: &mut dyn Write) -> Result<()> {
        let builder = WriterBuilder::new().with_explicit_nulls(true);
        let mut writer = builder.build::<_, LineDelimited>(sink);
        for batch in &self.batches {
            writer.write(batch)?;
        }
        Ok(writer.finish()?)
    }
}

impl Task for Writing {
    fn run(&mut self) -> Result<()> {
        self.write(black_box(&mut io::sink()))
    }

    fn save(&mut self, path: &str) -> Result<()> {
        self.write(&mut File::create(path)?)
    }
}

fn prepare(words: &[&str]) -> Result<Box<dyn Task>> {
    Ok(match words {
        ["decode", text, schema, batch_rows] => Box::new(Decoding {
            text: fs::read(text)?,
            schema: read_schema(schema)?,
            batch_rows: batch_rows.parse()?,
        }),
        ["write", table] => Box::new(Writing { batches: read_batches(table)? }),
        ["call", "take", paths @ ..] => rotating(read_calls(paths)?, |call| {
            Ok(take(&call[0], &call[1], Some(TakeOptions { check_bounds: true }))?)
        }),
        ["call", "filter", paths @ ..] => {
            rotating(read_calls(paths)?, |call| Ok(filter(&call[0], call[1].as_boolean())?))
        }
        ["call", "not_distinct", paths @ ..] => {
            rotating(read_calls(paths)?, |call| Ok(Arc::new(not_distinct(&call[0], &call[1])?)))
        }
        _ => return Err(format!("unknown task: {words:?}").into()),
    })
}

fn main() -> Result<()> {
    worker::serve(prepare)
}
