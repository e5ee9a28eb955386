/* cblas SIZE ROUNDS: the common jobs of GSL's BLAS, on square matrices of that size.  */
#include <gsl/gsl_cblas.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    int n = (int)strtol(argv[1], NULL, 10), rounds = (int)strtol(argv[2], NULL, 10);
    size_t area = (size_t)n * n;
    double *a = calloc(3 * area, sizeof *a);
    float *f = calloc(3 * area, sizeof *f);
    if (!a || !f)
        abort();
    double *b = a + area, *c = b + area;
    float *g = f + area, *h = g + area;
    for (size_t i = 0; i < 2 * area; i++)
        f[i] = (float)(a[i] = (double)(i * 7919 % 1009 + 1) / 1009 / n);
    for (int round = 0; round < rounds; round++) {
        enum CBLAS_TRANSPOSE form = round % 4 ? CblasNoTrans : CblasTrans;
        cblas_dgemm(CblasRowMajor, CblasNoTrans, form, n, n, n, 1, a, n, b, n, 0.5, c, n);
        cblas_sgemm(CblasRowMajor, form, CblasNoTrans, n, n, n, 1, f, n, g, n, 0.5F, h, n);
        for (double *row = b; row < c; row += n) {
            cblas_dgemv(CblasRowMajor, form, n, n, 1, a, n, row, 1, 0.5, c, 1);
            cblas_daxpy(n, cblas_ddot(n, row, 1, a, 1), row, 1, c + n, 1);
        }
        cblas_dger(CblasRowMajor, n, n, 1, a, 1, b, 1, c, n);
        printf("%a %a\n", cblas_dasum(n * n, c, 1), cblas_sasum(n * n, h, 1));
    }
    free(a);
    free(f);
    return 0;
}
