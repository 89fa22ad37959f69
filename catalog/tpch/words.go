package tpch

import "strings"

// The vocabulary of the comments, as the TPC-H specification defines it; see NOTICE. Order matters, as do misspellings.
var (
	nouns = weighted{
		{40, "packages, requests, accounts, deposits"}, {20, "foxes, ideas, theodolites, pinto beans, instructions"},
		{10, "dependencies, excuses, platelets, asymptotes"}, {5, "courts, dolphins"},
		{1, "multipliers, sauternes, warthogs, frets, dinos, attainments, somas, Tiresias, patterns, forges, braids, frays, " +
			"warhorses, dugouts, notornis, epitaphs, pearls, tithes, waters, orbits, gifts, sheaves, depths, sentiments, " +
			"decoys, realms, pains, grouches, escapades, hockey players"},
	}
	verbs = weighted{
		{20, "sleep, wake, are, cajole, haggle"}, {10, "nag, use, boost"}, {5, "affix, detect, integrate"},
		{1, "maintain, nod, was, lose, sublate, solve, thrash, promise, engage, hinder, print, x-ray, breach, eat, grow, " +
			"impress, mold, poach, serve, run, dazzle, snooze, doze, unwind, kindle, play, hang, believe, doubt"},
	}
	adjectives = weighted{
		{20, "special, pending, unusual, express"},
		{1, "furious, sly, careful, blithe, quick, fluffy, slow, quiet, ruthless, thin, close, dogged, daring, brave, " +
			"stealthy, permanent, enticing, idle, busy"},
		{50, "regular"}, {40, "final, ironic"}, {30, "even"}, {20, "bold"},
		{10, "silent"},
	}
	adverbs = weighted{
		{1, "sometimes, always, never"}, {50, "furiously, slyly, carefully"}, {40, "blithely"}, {30, "quickly"},
		{20, "fluffily"},
		{1, "slowly, quietly, ruthlessly, thinly, closely, doggedly, daringly, bravely, stealthily, permanently, enticingly, " +
			"idly, busily, regularly, finally, ironically, evenly, boldly, silently"},
	}
	prepositions = weighted{
		{50, "about, above, according to, across, after"}, {40, "against, along"}, {30, "alongside of, among"},
		{20, "around"}, {10, "at"},
		{1, "atop, before, behind, beneath, beside, besides, between, beyond, by, despite, during, except, for, from, " +
			"in place of, inside, instead of, into, near, of, on, outside, over, past, since, through, throughout, to, toward, " +
			"under, until, up, upon, whithout, with, within"},
	}
	auxiliaries = weighted{
		{1, "do, may, might, shall, will, would, can, could, should, ought to, must, will have to, shall have to, " +
			"could have to, should have to, must have to, need to, try to"},
	}
	terminators = weighted{
		{50, "."}, {1, ";, :, ?, !, --"},
	}
)

// The grammar. In a sentence, n and v are a noun phrase and a verb phrase, P is a preposition and "the", and T ends it.
// In a phrase, N is a noun, V a verb, J an adjective, K an adjective and a comma, D an adverb, and X an auxiliary.
var (
	sentenceShapes = weighted{{3, "nvT, nvPnT, nvnT"}, {1, "nPnvnT, nPnvPnT"}}
	nounShapes     = weighted{{10, "N"}, {20, "JN"}, {10, "KJN"}, {50, "DJN"}}
	verbShapes     = weighted{{30, "V"}, {1, "XV"}, {40, "VD"}, {1, "XVD"}}
)

// The values of the columns that choose evenly from a list.
var (
	regions = list("AFRICA, AMERICA, ASIA, EUROPE, MIDDLE EAST")
	nations = list("ALGERIA, ARGENTINA, BRAZIL, CANADA, EGYPT, ETHIOPIA, FRANCE, GERMANY, INDIA, INDONESIA, IRAN, IRAQ, JAPAN, " +
		"JORDAN, KENYA, MOROCCO, MOZAMBIQUE, PERU, CHINA, ROMANIA, SAUDI ARABIA, VIETNAM, RUSSIA, UNITED KINGDOM, " +
		"UNITED STATES")
	segments     = list("AUTOMOBILE, BUILDING, FURNITURE, HOUSEHOLD, MACHINERY")
	priorities   = list("1-URGENT, 2-HIGH, 3-MEDIUM, 4-NOT SPECIFIED, 5-LOW")
	instructions = list("DELIVER IN PERSON, COLLECT COD, TAKE BACK RETURN, NONE")
	shipModes    = list("REG AIR, AIR, RAIL, TRUCK, MAIL, FOB, SHIP")
	colors       = list("almond, antique, aquamarine, azure, beige, bisque, black, blanched, blue, blush, brown, burlywood, burnished, " +
		"chartreuse, chiffon, chocolate, coral, cornflower, cornsilk, cream, cyan, dark, deep, dim, dodger, drab, " +
		"firebrick, floral, forest, frosted, gainsboro, ghost, goldenrod, green, grey, honeydew, hot, indian, ivory, " +
		"khaki, lace, lavender, lawn, lemon, light, lime, linen, magenta, maroon, medium, metallic, midnight, mint, " +
		"misty, moccasin, navajo, navy, olive, orange, orchid, pale, papaya, peach, peru, pink, plum, powder, puff, " +
		"purple, red, rose, rosy, royal, saddle, salmon, sandy, seashell, sienna, sky, slate, smoke, snow, spring, " +
		"steel, tan, thistle, tomato, turquoise, violet, wheat, white, yellow")
	nationRegions = []int64{0, 1, 1, 1, 4, 0, 3, 3, 2, 2, 4, 4, 2, 4, 0, 0, 0, 1, 2, 3, 4, 2, 3, 3, 1}

	finishes   = product(list("STANDARD, SMALL, MEDIUM, LARGE, ECONOMY, PROMO"), list("ANODIZED, BURNISHED, PLATED, POLISHED, BRUSHED"))
	partTypes  = product(finishes, list("TIN, NICKEL, BRASS, STEEL, COPPER"))
	containers = product(list("SM, LG, MED, JUMBO, WRAP"), list("CASE, BOX, BAG, JAR, PACK, PKG, CAN, DRUM"))
)

// weighted is a list in runs of entries that are equally likely.
type weighted []struct {
	weight  int
	entries string
}

// expand repeats each entry as often as its weight says, so that a pick is an index.
func (w weighted) expand() (out []string) {
	for _, run := range w {
		for _, entry := range list(run.entries) {
			for range run.weight {
				out = append(out, entry)
			}
		}
	}
	return out
}

func list(entries string) []string { return strings.Split(entries, ", ") }

func product(firsts, seconds []string) (out []string) {
	for _, first := range firsts {
		for _, second := range seconds {
			out = append(out, first+" "+second)
		}
	}
	return out
}
