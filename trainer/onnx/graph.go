package onnx

import (
	"encoding/binary"
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers and constants of onnx.proto.
const (
	modelIRVersion, modelProducer, modelGraph, modelOpset, opsetVersion = 1, 2, 7, 8, 2
	graphNode, graphName, graphInitializer, graphInput, graphOutput     = 1, 2, 5, 11, 12
	nodeInput, nodeOutput, nodeName, nodeOperator, nodeAttribute        = 1, 2, 3, 4, 5
	attributeName, attributeFloat, attributeInt, attributeInts          = 1, 2, 3, 8
	attributeKind, kindFloat, kindInt, kindInts                         = 20, 1, 2, 7
	tensorDimension, tensorType, tensorName, tensorBytes                = 1, 2, 8, 9
	infoName, infoType, typeTensor, typeElement, typeShape              = 1, 2, 1, 1, 2
	shapeDimension, dimensionSize, dimensionName                        = 1, 1, 2
	typeFloat, typeInt64                                                = 1, 7
)

// The operator set is the one that ML-Agents exports, with the file version of its time.
const opset, irVersion = 9, 4

// batch stands in a shape for the number of agents, which the caller chooses.
const batch = -1

// message is an encoded protocol buffer.
type message []byte

func (m message) bytes(n protowire.Number, content []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, n, protowire.BytesType), content)
}

func (m message) text(n protowire.Number, text string) message { return m.bytes(n, []byte(text)) }

func (m message) numbers(n protowire.Number, values ...int) message {
	for _, v := range values {
		m = protowire.AppendVarint(protowire.AppendTag(m, n, protowire.VarintType), uint64(v))
	}
	return m
}

func attribute(name string, kind int) message {
	return message{}.text(attributeName, name).numbers(attributeKind, kind)
}

func integer(name string, v int) message { return attribute(name, kindInt).numbers(attributeInt, v) }

func integers(name string, v ...int) message {
	return attribute(name, kindInts).numbers(attributeInts, v...)
}

func float(name string, v float32) message {
	return protowire.AppendFixed32(protowire.AppendTag(attribute(name, kindFloat), attributeFloat, protowire.Fixed32Type), math.Float32bits(v))
}

// value names a tensor of the graph.
type value string

// graph encodes each part as it is added. Each value is made before its use, as ONNX wants.
type graph struct {
	encoded message
	count   int
}

func (g *graph) model(name string) []byte {
	return message{}.numbers(modelIRVersion, irVersion).text(modelProducer, "gymkhana").
		bytes(modelGraph, g.encoded.text(graphName, name)).bytes(modelOpset, message{}.numbers(opsetVersion, opset))
}

func (g *graph) newValue(kind string) value {
	g.count++
	return value(fmt.Sprint(kind, "_", g.count))
}

func (g *graph) declare(role protowire.Number, name string, element int, shape []int) {
	var dimensions message
	for _, size := range shape {
		dimension := message{}.numbers(dimensionSize, size)
		if size == batch {
			dimension = message{}.text(dimensionName, "batch")
		}
		dimensions = dimensions.bytes(shapeDimension, dimension)
	}
	tensor := message{}.numbers(typeElement, element).bytes(typeShape, dimensions)
	g.encoded = g.encoded.bytes(role, message{}.text(infoName, name).bytes(infoType, message{}.bytes(typeTensor, tensor)))
}

func (g *graph) input(name string, shape ...int) value {
	g.declare(graphInput, name, typeFloat, shape)
	return value(name)
}

func (g *graph) output(name string, x value, element int, shape ...int) {
	g.write(value(name), "Identity", []value{x}, nil)
	g.declare(graphOutput, name, element, shape)
}

// tensor adds a constant, whose data is a slice of the element type.
func (g *graph) tensor(element int, data any, shape ...int) value {
	name := g.newValue("Constant")
	raw, _ := binary.Append(nil, binary.LittleEndian, data) // numbers always encode
	g.encoded = g.encoded.bytes(graphInitializer,
		message{}.numbers(tensorDimension, shape...).numbers(tensorType, element).text(tensorName, string(name)).bytes(tensorBytes, raw))
	return name
}

func (g *graph) constant(data []float32, shape ...int) value {
	return g.tensor(typeFloat, data, shape...)
}

func (g *graph) scalar(x float32) value { return g.constant([]float32{x}, 1) }

func (g *graph) write(result value, operator string, inputs []value, attributes []message) {
	var node message
	for _, in := range inputs {
		node = node.text(nodeInput, string(in))
	}
	node = node.text(nodeOutput, string(result)).text(nodeName, string(result)).text(nodeOperator, operator)
	for _, a := range attributes {
		node = node.bytes(nodeAttribute, a)
	}
	g.encoded = g.encoded.bytes(graphNode, node)
}

func (g *graph) node(operator string, inputs []value, attributes ...message) value {
	result := g.newValue(operator)
	g.write(result, operator, inputs, attributes)
	return result
}

// op is node without attributes.
func (g *graph) op(operator string, inputs ...value) value { return g.node(operator, inputs) }

func (g *graph) slice(x value, axis, first, count int) value {
	return g.node("Slice", []value{x}, integers("axes", axis), integers("starts", first), integers("ends", first+count))
}

func (g *graph) concat(axis int, parts ...value) value {
	return g.node("Concat", parts, integer("axis", axis))
}

func (g *graph) clip(x value, least, most float32) value {
	return g.node("Clip", []value{x}, float("min", least), float("max", most))
}

func (g *graph) transpose(x value, order ...int) value {
	return g.node("Transpose", []value{x}, integers("perm", order...))
}

// draw picks a column of each row, by the softmax of logits.
func (g *graph) draw(logits value) value {
	return g.node("Multinomial", []value{logits}, integer("dtype", typeInt64))
}

// flatten gives x one row for each agent.
func (g *graph) flatten(x value) value { return g.op("Flatten", x) }

// reshape gives each agent's part of x a shape.
func (g *graph) reshape(x value, shape ...int) value {
	sizes := []int64{batch}
	for _, size := range shape {
		sizes = append(sizes, int64(size))
	}
	return g.op("Reshape", x, g.tensor(typeInt64, sizes, len(sizes)))
}
