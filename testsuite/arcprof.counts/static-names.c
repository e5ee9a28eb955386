/* Static functions that share a name have a record each, even where their bodies are the same.
   { dg-additional-sources "parts/same-body.c parts/other-body.c" }
   { dg-final-generate { check-entry helper {3 20 100} } } */

volatile int hits;

void same_body(void);
void other_body(void);

__attribute__((noipa)) static void helper(int n)
{
    if (n % 2)
        hits++; /* count(50) */
}

int main(void)
{
    for (int n = 0; n < 100; n++)
        helper(n);
    same_body();
    other_body();
    return hits != 50 + 10 + 3;
}
