volatile int hits;

void halves(int times);
void thirds(int times);
void more_halves(int times);

int main(void)
{
    halves(100);
    thirds(30);
    more_halves(8);
    return hits != 50 + 10 + 4;
}
