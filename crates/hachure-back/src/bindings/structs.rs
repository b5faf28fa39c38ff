//! Host types with the very bytes of a buffer.

use hachure_ir::{
    Packing, Scalar, Stage,
    layout::{ROW, align_up},
};
use hachure_reflect::{Block, Class, Placement, Variable, Varying};
use hachure_source::{Result, bail};

use super::{
    Alias, Field, Host, HostType, Struct,
    names::{Names, upper_camel},
};

type Member = Variable<Placement>;

/// One dimension of an array, or the vectors of a matrix.
#[derive(Clone, Copy)]
struct Dimension {
    count: u32,
    stride: u32,
}

/// A struct that is to be declared.
struct Request<'a> {
    name: &'a str,
    doc: &'a str,
    /// What its name ends in if another struct has taken the plain one.
    variant: String,
    size: u32,
}

impl Host {
    pub(super) fn add_block(&mut self, block: &Block, stage: Stage) -> Result<()> {
        let name = block.element_type.as_deref().filter(|it| !it.is_empty()).unwrap_or(&block.declaration.name);
        let (members, size) = match block.members.split_last() {
            Some((last, others)) if last.ty.array.first() == Some(&None) => {
                self.add_open_array(block, last, stage)?;
                (others, last.detail.offset)
            }
            _ => (&block.members[..], block.padded_size),
        };
        if !members.is_empty() {
            let request = Request { name, doc: &block.declaration.doc, variant: variant(block.layout), size };
            self.structure(request, members, block.layout)?;
        }
        Ok(())
    }

    /// A run-time array is no field. It gets a name for its elements, and a constant for its offset.
    fn add_open_array(&mut self, block: &Block, array: &Member, stage: Stage) -> Result<()> {
        let size = array.detail.array_stride.unwrap_or(0);
        let ty = self.filling(array, &dimensions(array)?[1..], size, block.layout)?;
        let (owner, name) = (&block.declaration.name, array.name());
        let doc = format!("Where the run-time array `{name}` starts in `{owner}`.");
        self.add_constant(&format!("{owner}_{name}_offset"), doc, array.detail.offset, stage);
        let doc = format!("An element of the run-time array `{name}` in `{owner}`.\n{}", array.declaration.doc);
        if !self.aliases.iter().any(|alias| alias.ty == ty && alias.doc.lines().next() == doc.lines().next()) {
            let wanted = upper_camel(&format!("{owner}_{name}_element"));
            self.aliases.push(Alias { name: self.names.take(&wanted, &wanted), doc, ty, size });
        }
        Ok(())
    }

    /// A struct of the vertex inputs in the order of their locations, each at its natural alignment.
    pub(super) fn add_vertex(&mut self, inputs: &[Variable<Varying>]) -> Result<()> {
        let mut ordered: Vec<_> = inputs.iter().collect();
        ordered.sort_by_key(|it| (it.detail.location.unwrap_or(u32::MAX), it.detail.component));
        let (mut fields, mut end, mut alignment) = (Vec::new(), 0, 1);
        for input in ordered {
            let (scalar, inner) = match input.ty.class {
                Class::Vector { scalar, components } => (scalar, [1, components]),
                // An attribute is what indexing the matrix yields: a column in GLSL, and a row in HLSL.
                Class::Matrix { scalar, columns, rows } if input.detail.semantic.is_some() => (scalar, [rows, columns]),
                Class::Matrix { scalar, columns, rows } => (scalar, [columns, rows]),
                _ => bail!(input.declaration.span, "the vertex input `{}` has no form on the host", input.name()),
            };
            let inner = inner.into_iter().map(u32::from).filter(|&count| count > 1);
            let counts: Vec<_> = input.ty.array.iter().flatten().copied().chain(inner).collect();
            let ty = counts.iter().rev().fold(host_scalar(scalar), |ty, &count| HostType::Array(ty.into(), count));
            let unit = scalar.bits() / 8;
            let (offset, size) = (align_up(end, unit), counts.iter().fold(unit, |size, &it| size.saturating_mul(it)));
            fields.push(field(input.name(), documented(input), offset, size, ty));
            (end, alignment) = (offset.saturating_add(size), alignment.max(unit));
        }
        if !fields.is_empty() {
            let (doc, size) = ("The inputs of the vertex shader, interleaved.", align_up(end, alignment));
            self.declare(Request { name: "Vertex", doc, variant: "Input".to_owned(), size }, fields);
        }
        Ok(())
    }

    fn structure(&mut self, request: Request<'_>, members: &[Member], packing: Packing) -> Result<HostType> {
        let mut ordered: Vec<_> =
            members.iter().filter(|it| it.detail.size > 0 || it.ty.elements().is_none()).collect();
        ordered.sort_by_key(|it| it.detail.offset);
        let mut fields = Vec::new();
        for (position, member) in ordered.iter().enumerate() {
            let (name, span, offset) = (member.name(), member.declaration.span, member.detail.offset);
            let next = ordered.get(position + 1);
            let room = next.map_or(request.size, |it| it.detail.offset).saturating_sub(offset);
            if member.ty.elements().is_none() {
                bail!(span, "`{name}` has no form on the host: it is a run-time array inside another type");
            } else if let Some(next) = next.filter(|_| room < member.detail.size) {
                bail!(span, "`{name}` has no form on the host: it overlaps `{}`", next.name());
            }
            let whole = field(name, documented(member), offset, room, HostType::Scalar(Scalar::U8));
            self.add_fields(member, whole, &dimensions(member)?, packing, &mut fields)?;
        }
        Ok(self.declare(request, fields))
    }

    /// Adds the fields for the part of `member` with these `dimensions`, which may take all the bytes of `room`.
    ///
    /// Where the next member lies in the padding of an array's last element, that element is a field of its own.
    fn add_fields(
        &mut self,
        member: &Member,
        room: Field,
        dimensions: &[Dimension],
        packing: Packing,
        fields: &mut Vec<Field>,
    ) -> Result<()> {
        let Some((&Dimension { count, stride }, inner)) = dimensions.split_first() else {
            let (ty, size) = self.element(member, room.size, packing)?;
            fields.push(Field { ty, size, ..room });
            return Ok(());
        };
        let whole = if count.saturating_mul(stride) <= room.size { count } else { count - 1 };
        let size = whole * stride;
        if whole > 0 {
            let ty = HostType::Array(self.filling(member, inner, stride, packing)?.into(), whole);
            fields.push(Field { ty, size, ..room.clone() });
        }
        if whole == count {
            return Ok(());
        }
        let last = match whole {
            0 => room,
            _ => {
                let doc = format!("The end of `{}`, without the padding where the next member lies.", room.name);
                Field { name: room.name + "_last", doc, offset: room.offset + size, size: room.size - size, ..room }
            }
        };
        self.add_fields(member, last, inner, packing, fields)
    }

    /// A type of exactly `size` bytes that starts with the part of `member` with these `dimensions`.
    fn filling(&mut self, member: &Member, dimensions: &[Dimension], size: u32, packing: Packing) -> Result<HostType> {
        if let (Some(vectors), Class::Matrix { .. }, []) = (member.vectors(), member.ty.class, dimensions)
            && vectors.count > 1
        {
            // Hosts expect a padded column to be a longer vector.
            return Ok(HostType::Array(host_scalar(vectors.scalar).into(), size / (vectors.scalar.bits() / 8)));
        }
        let mut fields = Vec::new();
        let room = field("value", String::new(), 0, size, HostType::Scalar(Scalar::U8));
        self.add_fields(member, room, dimensions, packing, &mut fields)?;
        if let [only] = &fields[..]
            && only.size == size
        {
            return Ok(only.ty.clone());
        }
        let name = format!("{}Stride{size}", upper_camel(&member.ty.name));
        let doc = "An element of an array, with the padding up to the next.";
        Ok(self.declare(Request { name: &name, doc, variant: String::new(), size }, fields))
    }

    /// The type and size of one vector or struct of `member`, which may take up to `room` bytes.
    fn element(&mut self, member: &Member, room: u32, packing: Packing) -> Result<(HostType, u32)> {
        if let Some(vectors) = member.vectors() {
            let scalar = host_scalar(vectors.scalar);
            let ty = if vectors.components > 1 { HostType::Array(scalar.into(), vectors.components) } else { scalar };
            return Ok((ty, vectors.bytes()));
        }
        let tight = member.detail.element_size.unwrap_or(member.detail.size);
        let padded = align_up(tight, if packing == Packing::Cbuffer { ROW } else { widest_scalar(member) });
        let (size, variant) = if padded <= room { (padded, variant(packing)) } else { (tight, "Tight".to_owned()) };
        let name = if member.ty.name.is_empty() { &upper_camel(member.name()) } else { &member.ty.name };
        Ok((self.structure(Request { name, doc: &member.ty.doc, variant, size }, &member.members, packing)?, size))
    }

    /// Declares a struct with `fields` and the padding between them, unless the same one is there already.
    fn declare(&mut self, request: Request<'_>, fields: Vec<Field>) -> HostType {
        let Request { name, doc, variant, size } = request;
        let undocumented = fields.iter().map(|field| Field { doc: String::new(), ..field.clone() }).collect();
        let position = self.structs.len();
        let known = *self.known_structs.entry((name.to_owned(), size, undocumented)).or_insert(position);
        if known != position {
            return HostType::Struct(known);
        }
        let mut names = Names::new(self.language);
        let named: Vec<_> = fields.into_iter().map(|it| Field { name: names.take(&it.name, &it.name), ..it }).collect();
        let (mut fields, mut end, mut pads) = (Vec::new(), 0, 0..);
        for next in named.into_iter().map(Some).chain([None]) {
            let gap = next.as_ref().map_or(size, |it| it.offset).saturating_sub(end);
            if gap > 0 {
                let wanted = format!("_pad{}", pads.next().unwrap_or(0));
                let bytes = HostType::Array(HostType::Scalar(Scalar::U8).into(), gap);
                fields.push(Field {
                    is_padding: true,
                    ..field(&names.take(&wanted, &wanted), String::new(), end, gap, bytes)
                });
            }
            end = next.as_ref().map_or(size, |it| it.offset.saturating_add(it.size));
            fields.extend(next);
        }
        let natural = fields.iter().map(|it| self.alignment(&it.ty)).max().unwrap_or(1);
        let misfits = fields.iter().filter(|it| it.offset % self.alignment(&it.ty) != 0).map(|it| it.offset);
        let alignment = 1 << misfits.fold(size | natural, |bits, offset| bits | offset).trailing_zeros();
        let name = self.names.take(name, &format!("{name}{variant}"));
        self.structs.push(Struct {
            name,
            doc: doc.to_owned(),
            size,
            alignment,
            is_packed: alignment < natural,
            fields,
        });
        HostType::Struct(position)
    }

    fn alignment(&self, ty: &HostType) -> u32 {
        match ty {
            HostType::Scalar(scalar) => scalar.bits() / 8,
            HostType::Array(element, _) => self.alignment(element),
            HostType::Struct(position) => self.structs[*position].alignment,
        }
    }
}

fn field(name: &str, doc: String, offset: u32, size: u32, ty: HostType) -> Field {
    Field { name: name.to_owned(), doc, offset, size, ty, is_padding: false }
}

fn variant(packing: Packing) -> String {
    format!("{packing:?}")
}

fn host_scalar(scalar: Scalar) -> HostType {
    HostType::Scalar(if matches!(scalar, Scalar::Bool | Scalar::F16) { scalar.unsigned() } else { scalar })
}

/// The bytes of the widest scalar in `member`.
fn widest_scalar(member: &Member) -> u32 {
    member.members.iter().map(widest_scalar).fold(member.vectors().map_or(1, |it| it.scalar.bits() / 8), u32::max)
}

/// The dimensions of `member`, outermost first, and then the vectors of a matrix. A run-time array's count is 0.
fn dimensions(member: &Member) -> Result<Vec<Dimension>> {
    if member.ty.specialized {
        bail!(
            member.declaration.span,
            "`{}` has no form on the host: a specialization constant sets its length",
            member.name()
        );
    }
    let arrays = member.ty.array.iter().zip(member.detail.strides());
    let arrays = arrays.map(|(length, stride)| Dimension { count: length.unwrap_or(0), stride });
    let matrix = member.vectors().filter(|it| it.count > 1).map(|it| Dimension { count: it.count, stride: it.stride });
    Ok(arrays.chain(matrix).collect())
}

/// The shader's comments on `variable`, and what its type on the host doesn't say.
fn documented<D>(variable: &Variable<D>) -> String {
    let remark = match variable.ty.class {
        Class::Reference => format!("The device address of a `{}`.", variable.ty.name),
        class if class.scalar() == Some(Scalar::Bool) => format!("A `{}`: 0 is false.", variable.ty),
        class if class.scalar() == Some(Scalar::F16) => format!("The bits of a `{}`.", variable.ty),
        _ => String::new(),
    };
    format!("{}\n{remark}", variable.declaration.doc).trim().to_owned()
}
