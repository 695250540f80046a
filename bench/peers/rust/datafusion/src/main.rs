//! Races for DataFusion's list functions, called as its own benchmarks call them: without a plan.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{Field, FieldRef};
use datafusion_common::ScalarValue;
use datafusion_expr::type_coercion::functions::fields_with_udf;
use datafusion_expr::{ColumnarValue, ReturnFieldArgs, ScalarFunctionArgs, ScalarUDF};
use datafusion_functions_nested::all_default_nested_functions;
use worker::{Result, Task, read_calls, rotating};

/// Does beforehand what the planner would: casts the arguments, and finds the result's type.
fn plan(function: &ScalarUDF, arrays: &[ArrayRef]) -> Result<ScalarFunctionArgs> {
    let field = |array: &ArrayRef| Arc::new(Field::new("", array.data_type().clone(), true));
    let given: Vec<FieldRef> = arrays.iter().map(field).collect();
    let arg_fields = fields_with_udf(&given, function)?;
    let mut args = Vec::new();
    for (array, field) in arrays.iter().zip(&arg_fields) {
        let value = match array.len() {
            1 => ColumnarValue::Scalar(ScalarValue::try_from_array(array, 0)?),
            _ => ColumnarValue::Array(array.clone()),
        };
        args.push(value.cast_to(field.data_type(), None)?);
    }
    let return_field = function.return_field_from_args(ReturnFieldArgs {
        arg_fields: &arg_fields,
        scalar_arguments: &vec![None; args.len()],
    })?;
    Ok(ScalarFunctionArgs {
        args,
        arg_fields,
        number_rows: arrays[0].len(),
        return_field,
        config_options: Arc::default(),
    })
}

fn prepare(words: &[&str]) -> Result<Box<dyn Task>> {
    let ["call", name, paths @ ..] = words else {
        return Err(format!("unknown task: {words:?}").into());
    };
    let function = all_default_nested_functions()
        .into_iter()
        .find(|function| function.name() == *name)
        .ok_or(format!("unknown function: {name}"))?;
    let calls =
        read_calls(paths)?.iter().map(|call| plan(&function, call)).collect::<Result<_>>()?;
    Ok(rotating(calls, move |call: &ScalarFunctionArgs| {
        Ok(function.invoke_with_args(call.clone())?.into_array(call.number_rows)?)
    }))
}

fn main() -> Result<()> {
    worker::serve(prepare)
}
