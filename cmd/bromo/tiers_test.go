package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var (
	randomSeed    = flag.Uint64("tiers.seed", 1, "the seed of the random methods on which the tiers are compared")
	randomMethods = flag.Int("tiers.methods", 120, "how many random methods to compare the tiers on")
)

// TestTiersAgree has the interpreter judge the compiler, on random methods.
func TestTiersAgree(t *testing.T) {
	dir := t.TempDir()
	source := (&javaWriter{Rand: rand.New(rand.NewPCG(*randomSeed, 0))}).program(*randomMethods)
	if err := os.WriteFile(filepath.Join(dir, "Random.java"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	tool(t, dir, javac, "-nowarn", "-proc:none", "Random.java")
	want := bromo(t, dir, "-Xint", "-cp", dir, "Random")
	if want.status != 0 || strings.Count(want.stdout, "\n") != *randomMethods {
		t.Fatalf("the interpreter exits %d:\n%s%s", want.status, want.stdout, want.stderr)
	}
	for _, flags := range [][]string{{"-Xcomp", "--stress=verify"}, {"-Xcomp", "--stress=gc,stack"}, {"-Xmixed"}} {
		if got := bromo(t, dir, append(flags, "-cp", dir, "Random")...); got.status != 0 || got.stdout != want.stdout {
			t.Errorf("%v: exit status %d; %s\n%s", flags, got.status, firstDifference(got.stdout, want.stdout), got.stderr)
		}
	}
}

// randomPrelude is what the random methods use. Main prints a digest of all that each one did.
const randomPrelude = `
interface Shape { int area(int n); }
class Box implements Shape { int i; long j; double d; byte b; Box next; public int area(int n) { return i + n; } }
class Wide extends Box { public int area(int n) { return i++ / n; } }
public class Random {
	static int si; static long sj; static float sf;
	static final int[] EDGES = {0, 1, -1, 2, 7, 31, 32, -129, 65536, Integer.MIN_VALUE, Integer.MAX_VALUE};
	static final double[] REALS = {0.0, -0.0, 1.5, -2.25, 1e10, -1e30, Double.NaN, Double.POSITIVE_INFINITY};
	static synchronized long mix(int a, float b, long c, double d, Box e, int f, double g, long h, Box i) {
		return a + (long) b * c - (long) (d - g) + h / f + e.i + (i == null ? 0 : i.j);
	}
	static boolean small(int n) { return n >= 0 && n < 8; }
	public static void main(String[] args) throws Exception {
		var random = new java.util.Random(5);
		for (int n = 0; n < METHODS; n++) {
			var method = Random.class.getDeclaredMethod("m" + n, int.class, long.class, float.class, double.class, Box.class, int[].class);
			long digest = 0;
			for (int round = 0; round < 40; round++) {
				Box box = round % 13 == 12 ? null : round % 3 == 0 ? new Wide() : new Box();
				int[] ints = random.ints(8, -9, 99).toArray();
				int i = round % 2 == 0 ? random.nextInt(9) : EDGES[random.nextInt(EDGES.length)];
				try {
					digest += (Long) method.invoke(null, i, random.nextLong() >> random.nextInt(64),
						(float) REALS[random.nextInt(8)], REALS[random.nextInt(8)], box, ints);
				} catch (java.lang.reflect.InvocationTargetException e) {
					digest += e.getCause().getClass().getName().hashCode() + e.getCause().getStackTrace()[0].getLineNumber();
				}
				digest = digest * 31 + java.util.Arrays.hashCode(ints) + si + sj + Float.floatToIntBits(sf) + (box == null ? 0 : box.i + box.j);
			}
			System.out.println("m" + n + " " + digest);
		}
	}
`

// javaWriter expands templates in which $I, $J, $F and $D stand for expressions of those types, $B for a condition,
// $O for a Box, $S for statements, $i, $j, $f, $d and $o for variables, and $n for a fresh name.
type javaWriter struct {
	*rand.Rand
	names int
}

// productions returns the templates for a symbol: those that end the expansion, and the others.
func productions(symbol byte) (leaves, branches string) {
	switch symbol {
	case 'I':
		return "$i|$i|$i|0|1|-1|3|8|255|1000|Integer.MIN_VALUE|si|a.length|a[$i & 7]",
			"($I + $I)|($I - $I)|($I * $I)|($I / $I)|($I % $I)|($I / 7)|($I % 16)|($I & $I)|($I ^ $I)|($I << $I)|($I >> $I)|($I >>> $I)|" +
				"(-($I))|(int) $J|(int) $F|(int) $D|(byte) $I|(char) $I|(short) $I|($B ? $I : $I)|($B ? 1 : 0)|a[$I % 9]|$O.i|$O.b|" +
				"((Shape) $O).area($I)|Math.min($I, $I)|Math.abs($I)|Integer.rotateLeft($I, $I)|Long.bitCount($J)|Long.compare($J, $J)|" +
				"Integer.numberOfLeadingZeros($I)|Integer.reverseBytes($I)|Double.compare($D, $D)|a.clone()[$I & 7]|new long[$I % 50].length"
	case 'J':
		return "$j|$j|$j|0L|-1L|5L|0xFFFFFFFFL|Long.MIN_VALUE|0x123456789ABL|sj",
			"($J + $J)|($J - $J)|($J * $J)|($J / $J)|($J % $J)|($J % 1000003)|($J & $J)|($J ^ $J)|($J << $I)|($J >> $I)|($J >>> $I)|" +
				"(long) $I|(long) $D|(long) $F|($B ? $J : $J)|$O.j|Math.multiplyHigh($J, $J)|Math.max($J, $J)|Long.rotateRight($J, $I)|" +
				"mix($I, $f, $J, $d, $o, $i, $D, $j, $O)"
	case 'F':
		return "$f|$f|0f|-2.5f|sf", "($F + $F)|($F * $F)|($F / 4f)|($F % $F)|(-($F))|(float) $I|(float) $J|(float) $D|Math.abs($F)"
	case 'D':
		return "$d|$d|0.0|1.0|Double.NaN",
			"($D + $D)|($D - $D)|($D / $D)|($D % $D)|(double) $I|(double) $J|(double) $F|Math.sqrt($D)|Math.floor($D)|($B ? $D : $D)|$O.d"
	case 'B':
		return "$i < $i|$j == $j|$o == null|$o != $o|$o instanceof Wide|small($i)",
			"$I <= $I|$I != $I|$J > $J|$F < $F|$F == $F|$D >= $D|!($D > $D)|$D != $D|($I & $I) == 0|($B && $B)|(!($B) ^ $B)|!small($I)"
	case 'O':
		return "$o|$o|$o|new Box()|new Wide()", "$o|($B ? $O : $O)|($o.next == null ? $o : $o.next)|((Wide) (Object) $O)"
	case 'S':
		return "$i = $I;|$i += $I;|$i++;|$j = $J;|$j ^= $J;|$f = $F;|$d = $D;|$o = $O;|a[$I & 7] = $I;|$O.i = $I;|$O.b += $I;|$O.j = $J;|" +
				"$O.d = $D;|$O.next = $O;|si += $I;|sj = $J;|sf = $F;|if ($B) return $J;|System.arraycopy(a, $i & 3, a, $i & 3, $I & 5);",
			"$S $S|$S $S $S|$S $S $S|if ($B) { $S }|if ($B) { $S } else { $S }|synchronized ($O) { $S }|" +
				"for (int $n = 0; $n < a.length; $n++) { $i += a[$n]; $S }|for (int $n = $I & 3; $n > 0; $n--) { $S if ($B) break; $S }|" +
				"for (int $n = 0; $n < 3; $n++) { $S if ($B) continue; $S }|try { $S } finally { $S }|" +
				"try { $S $S } catch (ArithmeticException $n) { $S }|try { $S if ($B) throw new IllegalStateException(); } catch (RuntimeException $n) { $S }|" +
				"switch (+$I) { case 0: $S case 1: case 2: $S break; case 3: case 5: $S break; case -1: case 1000: $S default: $S }"
	}
	name := string(symbol)
	return name + "0|" + name + "1|" + name + "2|" + name + "3", ""
}

func (w *javaWriter) expand(template string, depth int) string {
	w.names++
	parts := strings.Split(strings.ReplaceAll(template, "$n", fmt.Sprint("n", w.names)), "$")
	for i, part := range parts[1:] {
		symbol, innerDepth := part[0], depth
		if symbol != 'S' {
			innerDepth = min(depth, 3)
		}
		choices, branches := productions(symbol)
		if branches != "" && w.IntN(innerDepth+1) > 0 {
			choices, innerDepth = branches, innerDepth-1
		}
		templates := strings.Split(choices, "|")
		parts[i+1] = w.expand(templates[w.IntN(len(templates))], innerDepth) + part[1:]
	}
	return strings.Join(parts, "")
}

func (w *javaWriter) program(methods int) string {
	var text strings.Builder
	text.WriteString(strings.ReplaceAll(randomPrelude, "METHODS", fmt.Sprint(methods)))
	for n := range methods {
		fmt.Fprintf(&text, `static long m%d(int i0, long j0, float f0, double d0, Box o0, int[] a) {
			int i1 = i0 + 1, i2 = 3, i3 = a[0]; long j1 = i0, j2 = 9, j3 = ~j0; float f1 = 1, f2 = -f0, f3 = i0;
			double d1 = j0, d2 = .5, d3 = -d0; Box o1 = new Box(), o2 = new Wide(), o3 = o1;
			%s
			return i0 + i1 * 3 + i2 * 5 + i3 * 7 + j0 + j1 * 3 + j2 * 5 + j3 * 7 + o1.i + o2.j + o3.b
				+ Float.floatToIntBits(f1) + Float.floatToIntBits(f2 + f3) + Double.doubleToLongBits(d1) + Double.doubleToLongBits(d2 - d3);
			}
			`, n, strings.ReplaceAll(w.expand("$S $S $S", 4), "; ", ";\n"))
	}
	return text.String() + "}\n"
}
