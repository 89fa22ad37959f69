package substrait

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/emptypb"
)

// idle lists the fields that are older or newer than the messages that gqe is built with, and cannot change a result:
// URIs are read apart, and no standard function that gqe has reads the clock.
var idle = map[protoreflect.Name][]idleField{
	"Plan":                   {{1, "extensionUris", "extension_uris"}, {10, "executionBehavior", "execution_behavior"}},
	"ExtensionFunction":      {uriReference},
	"ExtensionType":          {uriReference},
	"ExtensionTypeVariation": {uriReference},
}

var uriReference = idleField{1, "extensionUriReference", "extension_uri_reference"}

type idleField struct {
	number         protowire.Number
	jsonName, name string
}

var renamedValues = map[string]string{
	"JOIN_TYPE_SEMI": "JOIN_TYPE_LEFT_SEMI", "JOIN_TYPE_ANTI": "JOIN_TYPE_LEFT_ANTI", "JOIN_TYPE_SINGLE": "JOIN_TYPE_LEFT_SINGLE",
}

const unknownField = "the field %v of %s is unknown to gqe, and may change the result"

func (r *reader) decode(data []byte) *pb.Plan {
	p := &pb.Plan{}
	text := bytes.TrimLeft(bytes.TrimPrefix(data, []byte("\ufeff")), " \t\r\n")
	// A binary plan can start with a newline and a brace: a first field of 123 bytes.
	isJSON := bytes.HasPrefix(text, []byte("{")) && (data[0] != '\n' || proto.Unmarshal(data, &emptypb.Empty{}) != nil)
	if r.checkSize(data, isJSON); isJSON {
		r.decodeJSON(text, p)
		data, err := proto.Marshal(p)
		r.check(err)
		r.audit(data, p.ProtoReflect().Descriptor(), true)
		return p
	}
	err := proto.Unmarshal(data, p)
	if r.audit(data, p.ProtoReflect().Descriptor(), err == nil); err != nil {
		r.fail(damaged+": %v", err)
	}
	moveBinaryURIs(p)
	return p
}

func indexIn(f protoreflect.FieldDescriptor, i int) int {
	if f.IsList() {
		return i
	}
	return single
}

func (r *reader) decodeJSON(text []byte, p *pb.Plan) {
	if protojson.Unmarshal(text, p) == nil { // it has no old spellings, and needs no other pass
		return
	}
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); errors.Is(err, io.ErrUnexpectedEOF) {
		r.fail("the plan's JSON is cut short after %d bytes", len(text))
	} else if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		r.fail("the plan is not valid JSON: %v, at byte %d", err, syntax.Offset)
	} else if _, more := decoder.Token(); err != nil || !errors.Is(more, io.EOF) {
		r.fail("the plan is not valid JSON: something follows byte %d", decoder.InputOffset())
	}
	moveJSONURIs(tree)
	r.modernize(tree, p.ProtoReflect().Descriptor())
	text, err := json.Marshal(tree)
	r.check(err)
	if err := protojson.Unmarshal(text, p); err != nil {
		r.fail("the plan's JSON is not Substrait: %v", err)
	}
}

// modernize rewrites the old spellings in a JSON message, so that it can be decoded strictly.
func (r *reader) modernize(tree any, message protoreflect.MessageDescriptor) {
	object, ok := tree.(map[string]any)
	if !ok && tree != nil {
		r.fail("expected a JSON object for %s", message.Name())
	}
	if message.FullName() == "google.protobuf.Any" {
		url, _ := object["@type"].(string)
		if _, err := protoregistry.GlobalTypes.FindMessageByURL(url); err != nil {
			clear(object) // it cannot be decoded, and only its presence matters
		}
		return
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		f := message.Fields().ByJSONName(key)
		if f == nil {
			f = message.Fields().ByTextName(key)
		}
		if f == nil {
			if !slices.ContainsFunc(idle[message.Name()], func(i idleField) bool { return key == i.jsonName || key == i.name }) {
				r.refuse(unknownField, key, message.Name())
			}
			delete(object, key)
			continue
		}
		items, isList := object[key].([]any)
		if name, ok := object[key].(string); ok && f.Enum() != nil && renamedValues[name] != "" {
			object[key] = renamedValues[name]
		} else if !isList {
			items = []any{object[key]}
		}
		for i, item := range items {
			mark := r.pushAt(f.JSONName(), indexIn(f, i))
			if f.Message() != nil {
				r.modernize(item, f.Message())
			} else if name, ok := item.(string); ok && f.Enum() != nil && f.Enum().Values().ByName(protoreflect.Name(name)) == nil {
				r.refuse("the value %q is unknown to gqe", name)
			}
			r.pop(mark)
		}
	}
}

// variant is the name of the field that is set in m's first oneof, and that field if it is a message.
func variant(m proto.Message) (string, proto.Message) {
	message := m.ProtoReflect()
	f := message.WhichOneof(message.Descriptor().Oneofs().Get(0))
	switch {
	case f == nil:
		return "", nil
	case f.Message() == nil:
		return f.JSONName(), nil
	}
	return f.JSONName(), message.Get(f).Message().Interface()
}
