package syntax

func (q *Query) format(w *writer) {
	if q.With != nil {
		w.put("WITH ")
		w.putIf(q.With[0].Recursive, "RECURSIVE ")
		w.put(commas(q.With), " ")
	}
	w.put(q.Body)
	w.putIf(q.OrderBy != nil, " ORDER BY ", commas(q.OrderBy))
	w.putIf(q.Limit != nil, " LIMIT ", q.Limit)
	w.putIf(q.Percent, " %")
	w.putIf(q.Offset != nil, " OFFSET ", q.Offset)
}

func (c *CTE) format(w *writer) {
	w.put(c.Alias.Name)
	w.putIf(c.Alias.Columns != nil, " (", commas(c.Alias.Columns), ")")
	w.put(" AS (", c.Query, ")")
}

func (t OrderTerm) format(w *writer) {
	w.put(t.Expr)
	w.putIf(t.Direction != "", " ", t.Direction)
	w.putIf(t.Nulls != "", " NULLS ", t.Nulls)
}

func (s *Select) format(w *writer) {
	w.put("SELECT ")
	w.putIf(s.Distinct, "DISTINCT ")
	w.putIf(s.DistinctOn != nil, "DISTINCT ON (", commas(s.DistinctOn), ") ")
	w.put(commas(s.Items))
	w.putIf(s.From != nil, " FROM ", s.From)
	w.putIf(s.Where != nil, " WHERE ", s.Where)
	w.putIf(s.Grouped && s.Sets == nil, " GROUP BY ", commas(s.GroupBy))
	w.putIf(s.Grouped && s.Sets == nil && s.GroupBy == nil, "()")
	w.putIf(s.GroupAll, " GROUP BY ALL")
	for i, set := range s.Sets {
		w.putIf(i == 0, " GROUP BY GROUPING SETS (")
		w.putIf(i > 0, ",")
		keys := make([]Expr, len(set))
		for j, key := range set {
			keys[j] = s.GroupBy[key]
		}
		w.put("(", commas(keys), ")")
		w.putIf(i == len(s.Sets)-1, ")")
	}
	w.putIf(s.Having != nil, " HAVING ", s.Having)
	w.putIf(s.Qualify != nil, " QUALIFY ", s.Qualify)
}

func (it Item) format(w *writer) {
	w.put(it.Expr)
	w.putIf(it.Alias.Text != "", " AS ", it.Alias)
}

func (u *Union) format(w *writer) {
	op := u.Op
	if u.All {
		op += " ALL"
	}
	if u.ByName {
		op += " BY NAME"
	}
	w.put("(", series[Body]{") " + op + " (", u.Arms}, ")")
}

func (v *Values) format(w *writer) {
	w.put("SELECT * FROM (VALUES ")
	for i, row := range v.Rows {
		w.putIf(i > 0, ", ")
		w.put("(", commas(row.Items), ")")
	}
	w.put(") AS valueslist")
}

func (t *Table) format(w *writer) { w.put(series[Name]{".", t.Path}) }

func (t *TableCall) format(w *writer) {
	w.put(t.Call)
	w.putIf(t.Ordinality, " WITH ORDINALITY")
}

func (d *Derived) format(w *writer) { w.put("(", d.Query, ")") }

func (a *Aliased) format(w *writer) {
	w.put(a.Source, " AS ", a.Alias.Name)
	w.putIf(a.Alias.Columns != nil, "(", commas(a.Alias.Columns), ")")
}

func (j *Join) format(w *writer) {
	if j.Kind == CommaJoin {
		w.put(j.Left, " , ", j.Right)
		return
	}
	w.put("(", j.Left, " ")
	w.putIf(j.AsOf, "ASOF ")
	w.putIf(j.Natural, "NATURAL ")
	w.put(string(j.Kind), " JOIN ", j.Right)
	w.putIf(j.On != nil, " ON (", j.On, ")")
	w.putIf(j.Using != nil, " USING (", commas(j.Using), ")")
	w.put(")")
}
