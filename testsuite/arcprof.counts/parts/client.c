int visit(int times, void (*callback)(int));

volatile int client_hits;

__attribute__((noipa)) static void helper(int n)
{
    if (n % 5 == 0)
        client_hits++; /* count(20) */
}

int main(void)
{
    return visit(200, helper) != 50 || client_hits != 20;
}
