//! Turns an ONNX file into a plan that tract can run, and contains tract's failures.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    sync::{
        Once,
        atomic::{AtomicU64, Ordering},
    },
};

use torres_text::excerpt;
use tract_onnx::{
    pb::{self, tensor_shape_proto::dimension::Value as Dimension},
    prelude::*,
    tract_hir::infer::Factoid,
};

use super::{
    Encoding,
    error::{MOST_NUMBERS, ModelError},
    external_data::ExternalData,
};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Runs a step of tract, which panics on some malformed graphs. Such a panic is an error, and prints nothing.
pub fn guarded<T>(step: impl FnOnce() -> TractResult<T>) -> Result<T, ModelError> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_GUARDED.get() {
                usual(info);
            }
        }));
    });
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(step));
    IS_GUARDED.set(was_guarded);
    match outcome {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(error)) => match error.downcast::<ModelError>() {
            Ok(ours) => Err(ours),
            Err(error) => Err(ModelError::Damaged(excerpt(&error.root_cause().to_string()))),
        },
        Err(_) => Err(ModelError::Damaged("its graph is inconsistent".into())),
    }
}

/// Where a model comes from.
pub enum Origin {
    /// The tests load these, so their sizes need no check on each start.
    Embedded,
    Folder(PathBuf),
}

/// A model that is read but not yet compiled.
pub struct Parsed {
    pub metadata: Vec<pb::StringStringEntryProto>,
    /// With its external data.
    pub bytes: u64,
    graph: InferenceModel,
    origin: Origin,
}

impl Parsed {
    pub fn read(bytes: &[u8], origin: Origin) -> Result<Self, ModelError> {
        // The shapes noted inside a graph speak of a batch of N, where ours is a batch of one.
        let mut onnx = tract_onnx::onnx().with_ignore_value_info(true);
        let mut proto = guarded(|| onnx.proto_model_for_read(&mut &*bytes))?;
        proto.graph.iter_mut().for_each(drop_dimension_names);
        let total = Arc::new(AtomicU64::new(bytes.len() as u64));
        if let Origin::Folder(folder) = &origin {
            onnx.provider = Arc::new(ExternalData { folder: folder.clone(), total: Arc::clone(&total) });
        }
        // Only with a folder does tract ask for external data. The provider knows the real one.
        let parsed = guarded(|| onnx.parse(&proto, Some(".")))?;
        if let Some(name) = parsed.unresolved_inputs.first() {
            return Err(ModelError::Damaged(format!("nothing in it gives the value '{}'", excerpt(name))));
        } else if parsed.model.outputs.is_empty() {
            return Err(ModelError::Damaged("it has no output".into()));
        }
        Ok(Self { metadata: proto.metadata_props, bytes: total.load(Ordering::Relaxed), graph: parsed.model, origin })
    }

    /// A plan for one position at a time.
    pub fn compile(self) -> Result<Arc<TypedRunnableModel>, ModelError> {
        let Self { graph, origin, .. } = self;
        if graph.inputs.len() != 1 {
            return Err(ModelError::Input { cause: format!("it has {} inputs", graph.inputs.len()) });
        }
        let declared = guarded(|| graph.input_fact(0).cloned())?;
        let plan = guarded(|| {
            let graph = graph.with_input_fact(0, f32::fact([1, Encoding::FEATURES]).into())?;
            match origin {
                Origin::Embedded => graph.into_typed()?,
                Origin::Folder(_) => typed_within_limits(graph)?,
            }
            .into_optimized()?
            .into_runnable()
        });
        match plan {
            Err(ModelError::Damaged(_)) if !takes_features(&declared) => {
                Err(ModelError::Input { cause: format!("its input is {}", excerpt(&declared.format_dt_shape())) })
            }
            plan => plan,
        }
    }
}

fn takes_features(input: &InferenceFact) -> bool {
    let dimensions: Vec<Option<TDim>> = input.shape.dims().map(Factoid::concretize).collect();
    let has_width = match &dimensions[..] {
        [_, Some(width)] => *width == Encoding::FEATURES.to_dim(),
        [] | [_, None] => true,
        _ => false,
    };
    has_width && input.datum_type() == Some(f32::datum_type())
}

/// tract would parse each name as a formula, with no limit on its depth.
fn drop_dimension_names(graph: &mut pb::GraphProto) {
    for value in graph.input.iter_mut().chain(&mut graph.output) {
        if let Some(pb::TypeProto { value: Some(pb::type_proto::Value::TensorType(tensor)), .. }) = &mut value.r#type
            && let Some(shape) = &mut tensor.shape
        {
            for dimension in &mut shape.dim {
                dimension.value.take_if(|value| matches!(value, Dimension::DimParam(_)));
            }
        }
    }
    for attribute in graph.node.iter_mut().flat_map(|node| &mut node.attribute) {
        attribute.g.iter_mut().for_each(drop_dimension_names);
    }
}

/// Gives every tensor its type and shape. tract computes constants as it goes, so each size is checked first.
fn typed_within_limits(graph: InferenceModel) -> TractResult<TypedModel> {
    let mut graph = graph.into_compact()?;
    let mut numbers = Numbers(0);
    for id in graph.eval_order()? {
        let mut operator = graph.node(id).op.clone();
        let (inputs, outputs) = graph.node_facts(id)?;
        if operator.name() == "Range" {
            Numbers(0).add(&[range_length(&inputs).unwrap_or(0)])?;
        }
        for fact in operator.infer_facts(inputs.clone(), outputs.clone(), tvec!())?.1 {
            if let Some(shape) = fact.shape.as_concrete_finite()? {
                numbers.add(&shape)?;
            }
        }
        for (slot, fact) in operator.infer(inputs, outputs, tvec!())?.1.into_iter().enumerate() {
            graph.set_outlet_fact(OutletId::new(id, slot), fact)?;
        }
    }
    // Some shapes are known only now.
    let typed = graph.into_typed()?;
    for outlet in typed.nodes().iter().flat_map(|node| &node.outputs) {
        Numbers(0).add(outlet.fact.shape.as_concrete().unwrap_or_default())?;
    }
    Ok(typed)
}

/// tract works this out in whole numbers, so it misses the length of a range with a fractional step.
fn range_length(inputs: &[&InferenceFact]) -> Option<usize> {
    let number = |index: usize| inputs.get(index)?.value.concretize()?.cast_to_scalar::<f64>().ok();
    Some(((number(1)? - number(0)?) / number(2)?) as usize)
}

/// A running count of the numbers in tensors.
struct Numbers(u64);

impl Numbers {
    fn add(&mut self, shape: &[usize]) -> Result<(), ModelError> {
        let volume = shape.iter().fold(1, |volume: u64, &length| volume.saturating_mul(length.max(1) as u64));
        self.0 = self.0.saturating_add(volume);
        if self.0 > MOST_NUMBERS { Err(ModelError::TooManyNumbers) } else { Ok(()) }
    }
}
