package syntax

// Named is an argument with a name: name := value. A struct literal is a call of struct_pack with such arguments.
type Named struct {
	at
	Name  Name
	Value Expr
}

// Index is Arg[Key].
type Index struct {
	at
	Arg, Key Expr
}

// Slice is Arg[From:To:Step]. The parts that are not written are nil.
type Slice struct {
	at
	Arg, From, To, Step Expr
}

// Field is (Arg).Name. After a bare name, a field is part of a Column's path instead.
type Field struct {
	at
	Arg  Expr
	Name Name
}

// Method is a call after a name and a dot. The name is its first argument, unless it is that of a schema.
type Method struct {
	at
	Of   *Column
	Call *Call
}

// Lambda is lambda Params: Body.
type Lambda struct {
	at
	Params []Name
	Body   Expr
}

// Try is TRY(Arg), or TRY_CAST if IsCast is set, when Arg is a Cast.
type Try struct {
	at
	Arg    Expr
	IsCast bool
}

// ArrayOf is ARRAY(Query).
type ArrayOf struct {
	at
	Query *Query
}

func (e *Named) format(w *writer) { w.put(e.Name, " := ", e.Value) }

func (e *Index) format(w *writer) { w.put(e.Arg, "[", e.Key, "]") }

func (e *Slice) format(w *writer) {
	w.put(e.Arg, "[", e.From, ":", e.To)
	w.putIf(e.To == nil && e.Step != nil, "-")
	w.putIf(e.Step != nil, ":", e.Step)
	w.put("]")
}

func (e *Field) format(w *writer) { w.put("(", e.Arg, ").", e.Name) }

func (e *Method) format(w *writer) { w.put(e.Of, ".", e.Call) }

func (e *Lambda) format(w *writer) { w.put("(lambda ", commas(e.Params), ": ", e.Body, ")") }

func (e *Try) format(w *writer) {
	if e.IsCast {
		w.put("TRY_", e.Arg)
	} else {
		w.put("TRY(", e.Arg, ")")
	}
}

func (e *ArrayOf) format(w *writer) {
	w.put("(SELECT CASE  WHEN ((array_agg(#1) IS NULL)) THEN (list_value()) ELSE array_agg(#1) END FROM (", e.Query, "))")
}
