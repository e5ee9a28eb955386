/* A counter gets a block of its own only where every choice is a critical arc.
   { dg-skip-if "-O0|-flto" }
   { dg-generate-options "-fdump-ipa-all" }
   { dg-final-generate { scan-file *.arcprof {^straight: 1 blocks, 2 arcs, 1 counters, 0 transition blocks} } }
   { dg-final-generate { scan-file *.arcprof {^triangle: 3 blocks, 5 arcs, 2 counters, 0 transition blocks} } }
   { dg-final-generate { scan-file *.arcprof {^crossed: 6 blocks, 10 arcs, 4 counters, 1 transition blocks} } }
   { dg-final-generate { check-equal "arcs of crossed" [arc-counts crossed] {10 20 30 30 40 40 60 70 100 100} } } */

volatile int one, other, inner;

__attribute__((noipa)) void straight(void)
{
    inner++;
}

/* The arc that skips the increment is critical, and stays on the tree.  */
__attribute__((noipa)) void triangle(int n)
{
    if (n)
        inner++; /* count(99) */
}

/* Each of two tests leads to the same two blocks, so four critical arcs form a cycle.  */
__attribute__((noipa)) void crossed(int n)
{
    do {
        if (n < 30) {
            if (n < 10)
                break;
        } else if (n < 60) {
            break;
        }
        other++; /* count(60) */
        return;
    } while (0);
    one++; /* count(40) */
}

int main(void)
{
    for (int n = 0; n < 100; n++) {
        straight();
        triangle(n);
        crossed(n);
    }
    return one != 40 || other != 60 || inner != 199;
}
