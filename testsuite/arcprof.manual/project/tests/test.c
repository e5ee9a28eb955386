long scale(const int *v, int factor);

int main(void)
{
    return scale((const int[16]){8}, 8) != 1;
}
