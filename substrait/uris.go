package substrait

import (
	"path"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// Old plans name extensions by URI, in fields that gqe's messages lack. They are moved to the fields for URNs, so that a
// stranger's function is not taken for the standard one of its name.

// ownerOf is empty if the name does not say. The standard files lie at many addresses, so they are known by their names.
func ownerOf(name string) string {
	if parts := strings.Split(name, ":"); len(parts) == 3 && parts[0] == "extension" {
		return parts[1]
	}
	if file := path.Base(name); (path.Ext(file) == ".yaml" || path.Ext(file) == ".yml") && !strings.HasPrefix(file, "functions_") {
		return name
	}
	return ""
}

func moveJSONURIs(tree any) {
	p, _ := tree.(map[string]any)
	if p["extensionUrns"] != nil || p["extension_urns"] != nil {
		return
	}
	uris, _ := rename(p, "extensionUrns", "extensionUris", "extension_uris").([]any)
	for _, uri := range uris {
		rename(uri, "extensionUrnAnchor", "extensionUriAnchor", "extension_uri_anchor")
		rename(uri, "urn", "uri")
	}
	declarations, _ := p["extensions"].([]any)
	for _, d := range declarations {
		rename(rename(d, "extensionFunction", "extensionFunction", "extension_function"),
			"extensionUrnReference", uriReference.jsonName, uriReference.name)
	}
}

// rename gives the value that it moved, or nil.
func rename(tree any, to string, from ...string) any {
	object, _ := tree.(map[string]any)
	for _, key := range from {
		if value, ok := object[key]; ok {
			delete(object, key)
			object[to] = value
			return value
		}
	}
	return nil
}

func moveBinaryURIs(p *pb.Plan) {
	if len(p.ExtensionUrns) > 0 {
		return
	}
	for _, value := range unknownFirstFields(p) {
		body, _ := protowire.ConsumeBytes(value)
		if urn := new(extensions.SimpleExtensionURN); proto.Unmarshal(body, urn) == nil { // the two have one layout
			p.ExtensionUrns = append(p.ExtensionUrns, urn)
		}
	}
	for _, e := range p.Extensions {
		f := e.GetExtensionFunction()
		for _, value := range unknownFirstFields(f) {
			anchor, _ := protowire.ConsumeVarint(value)
			f.ExtensionUrnReference = uint32(anchor)
		}
	}
}

func unknownFirstFields(m proto.Message) (values [][]byte) {
	for data := m.ProtoReflect().GetUnknown(); len(data) > 0; {
		number, _, size := protowire.ConsumeField(data)
		if size < 0 {
			break
		}
		if _, _, tag := protowire.ConsumeTag(data); number == 1 {
			values = append(values, data[tag:size])
		}
		data = data[size:]
	}
	return values
}
