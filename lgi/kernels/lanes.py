"""Vectors of 16 numbers as numba values, so that kernels are vectorised by construction.

LLVM maps them to whatever the processor has (AVX-512, AVX2, SSE or NEON). Operators work lane by lane, and a scalar
operand is repeated across the lanes. Indices are flat offsets into a C-contiguous array and are not checked.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 16
type_callable_: Any = type_callable


class LanesType(types.Type):
    def __init__(self, name: str, scalar: types.Type, element: ir.Type) -> None:
        super().__init__(name)
        self.scalar = scalar
        self.vector = ir.VectorType(element, WIDTH)


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, lanes.vector)


_FLOATS = LanesType("Floats", types.float32, ir.FloatType())
_WORDS = LanesType("Words", types.uint32, ir.IntType(32))
_MASK = LanesType("Mask", types.boolean, ir.IntType(1))


def _spread(context: Any, builder: Any, value: Any, source: types.Type, lanes: LanesType) -> Any:
    if isinstance(source, LanesType):
        return value
    empty = ir.Constant(lanes.vector, ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, source, lanes.scalar), ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.Constant(_WORDS.vector, None))


def _call(builder: Any, name: str, result: ir.Type, *args: Any) -> Any:
    function_type = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, name), args)


def _define_operator(operation: Any, lanes: LanesType, emit: Callable[..., Any], result: LanesType) -> None:
    @type_callable_(operation)
    def infer(context: Any) -> Any:
        def typer(left: Any, right: Any) -> Any:
            fits = all(side == lanes or isinstance(side, types.Number) for side in (left, right))
            return result if fits and lanes in (left, right) else None

        return typer

    _EMITTERS[operation, lanes] = emit


def _lower_operator(operation: Any) -> None:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = next(side for side in signature.args if isinstance(side, LanesType))
        operands = [_spread(context, builder, *pair, lanes) for pair in zip(args, signature.args, strict=True)]
        return _EMITTERS[operation, lanes](builder, *operands)

    for sides in ((LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType)):
        lower_builtin(operation, *sides)(lower)


_EMITTERS: dict[tuple[Any, LanesType], Callable[..., Any]] = {}
_FUSE = ("contract",)
for _operation, _lanes, _emit, _result in [
    (operator.add, _FLOATS, lambda b, x, y: b.fadd(x, y, flags=_FUSE), _FLOATS),
    (operator.sub, _FLOATS, lambda b, x, y: b.fsub(x, y, flags=_FUSE), _FLOATS),
    (operator.mul, _FLOATS, lambda b, x, y: b.fmul(x, y, flags=_FUSE), _FLOATS),
    (operator.truediv, _FLOATS, lambda b, x, y: b.fdiv(x, y), _FLOATS),
    (operator.lt, _FLOATS, lambda b, x, y: b.fcmp_ordered("<", x, y), _MASK),
    (operator.eq, _FLOATS, lambda b, x, y: b.fcmp_ordered("==", x, y), _MASK),
    (max, _FLOATS, lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y), _FLOATS),
    (min, _FLOATS, lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y), _FLOATS),
    (operator.add, _WORDS, lambda b, x, y: b.add(x, y), _WORDS),
    (operator.sub, _WORDS, lambda b, x, y: b.sub(x, y), _WORDS),
    (operator.mul, _WORDS, lambda b, x, y: b.mul(x, y), _WORDS),
    (operator.xor, _WORDS, lambda b, x, y: b.xor(x, y), _WORDS),
    (operator.and_, _WORDS, lambda b, x, y: b.and_(x, y), _WORDS),
    (operator.rshift, _WORDS, lambda b, x, y: b.lshr(x, y), _WORDS),
    (operator.lt, _WORDS, lambda b, x, y: b.icmp_signed("<", x, y), _MASK),
    (operator.eq, _WORDS, lambda b, x, y: b.icmp_signed("==", x, y), _MASK),
]:
    _define_operator(_operation, _lanes, _emit, _result)
for _operation in {operation for operation, _ in _EMITTERS}:
    _lower_operator(_operation)


def _unary(argument: LanesType, result: types.Type, emit: Callable[[Any, Any], Any]) -> Any:
    def typer(typing_context: Any, x: Any) -> Any:
        if x == argument:
            return result(x), lambda context, builder, signature, args: emit(builder, args[0])
        return None

    return intrinsic(typer)


def _emit_reduction(operation: Any, builder: Any, x: Any) -> Any:
    half = WIDTH // 2
    while half:
        other = builder.shuffle_vector(x, x, ir.Constant(_WORDS.vector, [lane ^ half for lane in range(WIDTH)]))
        x = _EMITTERS[operation, _FLOATS](builder, x, other)
        half //= 2
    return builder.extract_element(x, ir.IntType(32)(0))


sqrt = _unary(_FLOATS, _FLOATS, lambda b, x: _call(b, f"llvm.sqrt.v{WIDTH}f32", x.type, x))
least = _unary(_FLOATS, types.float32, partial(_emit_reduction, min))
summed = _unary(_FLOATS, types.float32, partial(_emit_reduction, operator.add))
float_bits = _unary(_FLOATS, _WORDS, lambda b, x: b.bitcast(x, _WORDS.vector))
from_bits = _unary(_WORDS, _FLOATS, lambda b, x: b.bitcast(x, _FLOATS.vector))
signed_to_float = _unary(_WORDS, _FLOATS, lambda b, x: b.sitofp(x, _FLOATS.vector))
bitmask = _unary(_MASK, types.int64, lambda b, x: b.zext(b.bitcast(x, ir.IntType(WIDTH)), ir.IntType(64)))


@intrinsic
def lane_numbers(typing_context: Any) -> Any:
    return _WORDS(), lambda *_: ir.Constant(_WORDS.vector, list(range(WIDTH)))


@intrinsic
def full(typing_context: Any, value: Any) -> Any:
    return _FLOATS(value), lambda context, builder, _, args: _spread(context, builder, args[0], value, _FLOATS)


@intrinsic
def where(typing_context: Any, mask: Any, chosen: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sides = (_spread(context, builder, args[i], signature.args[i], _FLOATS) for i in (1, 2))
        return builder.select(args[0], *sides)

    return _FLOATS(mask, chosen, other), emit


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(data, [context.cast(builder, args[1], signature.args[1], types.intp)])


def _is_float_block(array: Any) -> bool:
    return isinstance(array, types.Array) and array.dtype == types.float32 and array.layout == "C"


@intrinsic
def load(typing_context: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, args), _FLOATS.vector.as_pointer())
        return builder.load(address, align=4)

    return (_FLOATS(array, offset), emit) if _is_float_block(array) else None


@intrinsic
def repeat(typing_context: Any, array: Any, offset: Any) -> Any:
    """One element of the array, in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _spread(
            context, builder, builder.load(_address(context, builder, signature, args)), array.dtype, _FLOATS
        )

    return (_FLOATS(array, offset), emit) if _is_float_block(array) else None


@intrinsic
def store(typing_context: Any, array: Any, offset: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, args), _FLOATS.vector.as_pointer())
        builder.store(args[2], address, align=4)
        return context.get_dummy_value()

    return (types.none(array, offset, value), emit) if _is_float_block(array) else None
