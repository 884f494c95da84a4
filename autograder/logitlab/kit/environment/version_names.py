"""Names that only some versions have. scripts/other_versions.py wrote this file, from:

Python 3.11, numpy 1.23.5, pandas 1.5.3, scipy 1.10.1
Python 3.11, numpy 2.0.2, pandas 2.2.3, scipy 1.14.1
Python 3.11, numpy 2.4.6, pandas 3.1.2, scipy 1.17.1
Python 3.14, numpy 2.6.0, pandas 3.1.2, scipy 1.18.1
Python 3.15, numpy 2.6.0, pandas 3.1.2, scipy 1.18.1
"""

# By module or class, its attributes. A keyword of one of its functions is `function:keyword`.
NAMES = {
    "numpy": """
        ALLOW_THREADS AxisError BUFSIZE CLIP ComplexWarning DataSource ERR_CALL ERR_DEFAULT
        ERR_IGNORE ERR_LOG ERR_PRINT ERR_RAISE ERR_WARN FLOATING_POINT_SUPPORT FPE_DIVIDEBYZERO
        FPE_INVALID FPE_OVERFLOW FPE_UNDERFLOW Inf Infinity MAXDIMS MAY_SHARE_BOUNDS MAY_SHARE_EXACT
        MachAr ModuleDeprecationWarning NAN NINF NZERO NaN PINF PZERO RAISE RankWarning
        SHIFT_DIVIDEBYZERO SHIFT_INVALID SHIFT_OVERFLOW SHIFT_UNDERFLOW Tester TooHardError
        UFUNC_BUFSIZE_DEFAULT UFUNC_PYVALS_NAME VisibleDeprecationWarning WRAP acos acosh
        add_docstring add_newdoc add_newdoc_ufunc alltrue argpartition:descending argsort:descending
        argsort:stable array2string:style asfarray asin asinh astype atan atan2 atanh bitwise_count
        bitwise_invert bitwise_left_shift bitwise_right_shift bool8 byte_bounds bytes0 cast
        cdouble:imag cdouble:real cfloat chararray clip:max clip:min clongfloat compare_chararrays
        compat complex complex128:imag complex128:real complex_ concat corrcoef:bias corrcoef:ddof
        cumproduct cumulative_prod cumulative_sum deprecate deprecate_with_doc disp dtypes
        errstate:all errstate:divide errstate:invalid errstate:over errstate:under exceptions
        eye:device f2py fastCopyAndTranspose find_common_type float float_ format_parser full:device
        full_like:device get_array_wrap geterrobj histogram:normed histogram2d:normed
        histogramdd:normed hstack:casting hstack:dtype in1d infty int int0 isdtype isin:kind
        issctype issubclass_ issubsctype kernel_version linspace:device longcomplex longfloat
        lookfor mat math matrix_transpose matrixlib matvec maximum_sctype minmax msort
        nanpercentile:interpolation nanpercentile:weights nanquantile:interpolation
        nanquantile:weights nanstd:correction nanstd:mean nanvar:correction nanvar:mean nbytes
        numarray obj2sctype object object0 oldnumeric ones:device ones_like:device os
        partition:descending percentile:interpolation percentile:weights permute_dims pow product
        quantile:interpolation quantile:weights recfromcsv recfromtxt reshape:a reshape:copy
        reshape:newshape reshape:shape round_ row_stack safe_eval save:fix_imports
        savez:allow_pickle savez_compressed:allow_pickle sctype2char sctypes set_numeric_ops
        set_printoptions:override_repr set_string_function seterrobj show_config:mode show_runtime
        singlecomplex sometrue sort:descending sort:stable source stack:casting stack:dtype
        std:correction std:mean str str0 string_ strings sys top_k tracemalloc_domain trapezoid
        trapz trim_zeros:axis typeDict typing uint0 ulong unicode unicode_ unique:sorted unique_all
        unique_counts unique_inverse unique_values unstack use_hugepage var:correction var:mean
        vecdot vecmat version void0 vstack:casting vstack:dtype warnings who zeros_like:device
    """,
    "numpy.linalg": """
        cholesky:a cholesky:upper cross diagonal lapack_lite linalg matmul matrix_norm
        matrix_rank:rtol matrix_transpose outer pinv:rtol svdvals tensordot trace vecdot vector_norm
    """,
    "numpy.random": """
        get_bit_generator set_bit_generator
    """,
    "pandas": """
        Categorical:fastpath DatetimeIndex:closed DatetimeIndex:normalize ExcelFile:engine_kwargs
        Float64Index Int64Index MultiIndex:dtype NamedFunc PeriodIndex:ordinal Series:fastpath
        StringDtype:na_value TimedeltaIndex:closed TimedeltaIndex:unit Timestamp:freq UInt64Index
        bdate_range:closed col concat:union_categories date_range:ambiguous date_range:closed
        date_range:nonexistent date_range:unit describe_option:_print_desc describe_option:pat
        eval:truediv factorize:na_sentinel get_option:pat infer_freq:warn lreshape:label
        read_clipboard:dtype_backend read_csv:date_format read_csv:date_parser
        read_csv:delim_whitespace read_csv:dtype_backend read_csv:error_bad_lines
        read_csv:infer_datetime_format read_csv:keep_date_col read_csv:mangle_dupe_cols
        read_csv:prefix read_csv:squeeze read_csv:verbose read_csv:warn_bad_lines
        read_excel:convert_float read_excel:date_format read_excel:date_parser
        read_excel:dtype_backend read_excel:engine_kwargs read_excel:mangle_dupe_cols
        read_excel:squeeze read_feather:dtype_backend read_fwf:chunksize read_fwf:dtype_backend
        read_fwf:iterator read_gbq read_html:dtype_backend read_html:storage_options read_iceberg
        read_json:dtype_backend read_json:engine read_json:numpy read_orc:dtype_backend
        read_orc:filesystem read_parquet:dtype_backend read_parquet:filesystem read_parquet:filters
        read_parquet:to_pandas_kwargs read_parquet:use_nullable_dtypes read_spss:dtype_backend
        read_sql:dtype read_sql:dtype_backend read_sql_query:dtype_backend
        read_sql_table:dtype_backend read_table:date_format read_table:date_parser
        read_table:delim_whitespace read_table:dtype_backend read_table:error_bad_lines
        read_table:infer_datetime_format read_table:keep_date_col read_table:mangle_dupe_cols
        read_table:prefix read_table:squeeze read_table:verbose read_table:warn_bad_lines
        read_xml:dtype_backend reset_option:pat test:run_doctests timedelta_range:unit
        to_datetime:infer_datetime_format to_numeric:dtype_backend value_counts
    """,
    "scipy.special": """
        assoc_legendre_p assoc_legendre_p_all betaincc betainccinv btdtr btdtri clpmn comb:legacy
        factorial:extend factorial2:extend factorialk:extend legendre_p legendre_p_all
        log_wright_bessel lpmn lpn os softplus sph_harm sph_harm_y sph_harm_y_all sph_legendre_p
        sph_legendre_p_all stirling2 warnings
    """,
    "scipy.stats": """
        Binomial BootstrapMethod CensoredData Logistic Mixture MonteCarloMethod Normal
        PermutationMethod Uniform abs alexandergovern:axis alexandergovern:keepdims anderson:method
        anderson_ksamp:method anderson_ksamp:variant ansari:axis ansari:keepdims ansari:method
        ansari:nan_policy bartlett:axis bartlett:keepdims bartlett:nan_policy betanbinom binom_test
        bootstrap:alternative bootstrap:rng boxcox:nan_policy boxcox_llf:axis boxcox_llf:keepdims
        boxcox_llf:nan_policy boxcox_normmax:nan_policy boxcox_normmax:ymax brunnermunzel:axis
        brunnermunzel:keepdims bws_test chatterjeexi chi2_contingency:method chisquare:keepdims
        chisquare:nan_policy chisquare:sum_check circmean:keepdims circstd:keepdims circvar:keepdims
        combine_pvalues:axis combine_pvalues:keepdims combine_pvalues:nan_policy cramervonmises:axis
        cramervonmises:keepdims cramervonmises:nan_policy cramervonmises_2samp:axis
        cramervonmises_2samp:keepdims cramervonmises_2samp:nan_policy differential_entropy:keepdims
        differential_entropy:nan_policy dirichlet_multinomial dpareto_lognorm dunnett ecdf
        entropy:keepdims entropy:nan_policy epps_singleton_2samp:axis epps_singleton_2samp:keepdims
        epps_singleton_2samp:nan_policy estimated_cdf exp expectile:axis expectile:keepdims
        expectile:nan_policy f_oneway:equal_var f_oneway:keepdims f_oneway:nan_policy
        false_discovery_control find_repeats fisher_exact:method fligner:axis fligner:keepdims
        fligner:nan_policy friedmanchisquare:axis friedmanchisquare:keepdims
        friedmanchisquare:nan_policy gilbrat goodness_of_fit:rng gstd:keepdims gstd:nan_policy
        irwinhall jf_skew_t kendalltau:axis kendalltau:initial_lexsort kendalltau:keepdims
        ks_1samp:axis ks_1samp:keepdims ks_1samp:nan_policy ks_2samp:axis ks_2samp:keepdims
        ks_2samp:nan_policy kstest:axis kstest:keepdims kstest:nan_policy kurtosistest:keepdims
        landau levene:axis levene:keepdims levene:nan_policy linregress:axis linregress:keepdims
        linregress:nan_policy lmoment log logrank make_distribution matrix_t
        median_abs_deviation:keepdims moment:center moment:moment moment:order monte_carlo_test:data
        monte_carlo_test:sample mood:keepdims mood:nan_policy normal_inverse_gamma
        normaltest:keepdims obrientransform:nan_policy order_statistic pearsonr:axis pearsonr:method
        permutation_test:rng pointbiserialr:axis pointbiserialr:keepdims pointbiserialr:nan_policy
        poisson_binom power power_divergence:keepdims power_divergence:nan_policy quantile
        quantile_test rel_breitwigner rv_continuous:extradoc rv_discrete:extradoc rvs_ratio_uniforms
        sampling sem:keepdims shapiro:axis shapiro:keepdims shapiro:nan_policy siegelslopes:axis
        siegelslopes:keepdims siegelslopes:nan_policy sigmaclip:nan_policy skewtest:keepdims
        sobol_indices spearmanrho statlib theilslopes:axis theilslopes:keepdims
        theilslopes:nan_policy tmax:keepdims tmean:keepdims tmean:nan_policy tmin:keepdims trapz
        trim_mean:keepdims trim_mean:nan_policy truncate tsem:keepdims tsem:nan_policy tstd:keepdims
        tstd:nan_policy ttest_ind:keepdims ttest_ind:method ttest_ind:permutations
        ttest_ind:random_state tukey_hsd:equal_var tvar:keepdims tvar:nan_policy vonmises_fisher
        wasserstein_distance_nd weightedtau:axis weightedtau:keepdims weightedtau:nan_policy
        yeojohnson:nan_policy yeojohnson_llf:axis yeojohnson_llf:keepdims yeojohnson_llf:nan_policy
        yeojohnson_normmax:nan_policy
    """,
    "scipy.linalg": """
        clarkson_woodruff_transform:rng eigh:eigvals eigh:turbo eigvals:overwrite_b eigvalsh:eigvals
        eigvalsh:turbo flinalg inv:assume_a inv:lower kron logm:disp lu:p_indices
        null_space:check_finite null_space:lapack_driver null_space:overwrite_a pinv:cond pinv:rcond
        signm:disp solve:sym_pos sqrtm:blocksize sqrtm:disp tri tril triu
    """,
    "scipy.optimize": """
        NoConvergence RootResults:method basinhopping:rng check_grad:rng curve_fit:nan_policy
        differential_evolution:rng dual_annealing:rng elementwise fmin_bfgs:c1 fmin_bfgs:c2
        fmin_bfgs:hess_inv0 fmin_cg:c1 fmin_cg:c2 fmin_l_bfgs_b:disp fmin_l_bfgs_b:iprint
        fmin_ncg:c1 fmin_ncg:c2 isotonic_regression least_squares:callback least_squares:workers
        nnls:atol shgo:workers
    """,
    "scipy.integrate": """
        AccuracyWarning ODEintWarning OdeSolution:alt_segment cubature cumtrapz cumulative_simpson
        lebedev_rule nsum qmc_quad quadrature romberg simps simpson:even tanhsinh trapz
    """,
    "math": """
        fma fmax fmin integer isnormal issubnormal nextafter:steps signbit sumprod
    """,
    "itertools": """
        batched
    """,
    "functools": """
        FunctionType MappingProxyType MethodType Placeholder UnionType itemgetter
    """,
    "statistics": """
        Fraction:_normalize acos asin atan compress correlation:method cos cosh count erf erfc
        isfinite isinf itemgetter kde kde_random mul pi sin sumprod tan
    """,
    "random": """
        binomialvariate main
    """,
    "collections": """
        heapq
    """,
    "operator": """
        is_none is_not_none
    """,
    "ndarray": """
        argpartition:descending argsort:descending device itemset mT newbyteorder
        partition:descending ptp sort:descending to_device tostring
    """,
    "Generator": """
        spawn
    """,
    "DataFrame": """
        add_prefix:axis add_suffix:axis align:broadcast_axis align:fill_axis align:limit
        align:method all:level any:level append apply:by_row apply:engine apply:engine_kwargs
        applymap backfill between_time:include_end between_time:include_start bfill:downcast
        bfill:limit_area bool convert_dtypes:dtype_backend corrwith:min_periods count:level
        cummax:numeric_only cummin:numeric_only cumprod:numeric_only cumsum:numeric_only
        describe:datetime_is_numeric dropna:ignore_index ewm:axis expanding:axis expanding:center
        ffill:downcast ffill:limit_area fillna:downcast fillna:method filter:cond filter:na first
        from_arrow groupby:axis groupby:squeeze infer_objects:copy info:null_counts
        interpolate:downcast iteritems join:suffixes kurt:level kurtosis:level last lookup mad map
        mask:errors mask:try_cast max:level mean:level median:level min:level pad pct_change:limit
        prod:level product:level query:engine query:global_dict query:level query:local_dict
        query:parser query:resolvers rename_axis:axis rename_axis:columns rename_axis:copy
        rename_axis:index replace:limit replace:method resample:axis resample:base resample:kind
        resample:loffset rolling:axis select sem:level set_axis:inplace shift:suffix skew:level
        slice_shift stack:future_stack stack:sort std:level sum:level swapaxes take:is_copy
        to_dict:index to_excel:autofilter to_excel:encoding to_excel:engine_kwargs to_excel:verbose
        to_gbq to_iceberg to_json:mode to_latex:col_space to_parquet:filesystem tshift unstack:sort
        var:level where:errors where:try_cast
    """,
    "Series": """
        add_prefix:axis add_suffix:axis align:broadcast_axis align:fill_axis align:limit
        align:method all:level any:level append apply:by_row apply:convert_dtype argsort:stable
        backfill between_time:include_end between_time:include_start bfill:downcast bfill:limit_area
        bool case_when convert_dtypes:dtype_backend count:level describe:datetime_is_numeric
        drop_duplicates:ignore_index dropna:ignore_index ewm:axis expanding:axis expanding:center
        factorize:na_sentinel ffill:downcast ffill:limit_area fillna:downcast fillna:method
        filter:cond filter:na first from_arrow groupby:axis groupby:squeeze infer_objects:copy
        interpolate:downcast is_monotonic iteritems kurt:level kurtosis:level last list mad map:arg
        map:engine map:func mask:errors mask:try_cast max:level mean:level median:level min:level
        pad pct_change:limit prod:level product:level ravel reindex:axis reindex:copy
        reindex:fill_value reindex:index reindex:level reindex:limit reindex:method
        reindex:tolerance rename_axis:axis rename_axis:copy rename_axis:index replace:limit
        replace:method resample:axis resample:base resample:kind resample:loffset rolling:axis
        sem:level set_axis:inplace shift:suffix skew:level slice_shift std:level struct sum:level
        swapaxes take:is_copy to_excel:autofilter to_excel:encoding to_excel:engine_kwargs
        to_excel:verbose to_json:mode to_latex:col_space tshift unstack:sort var:level view
        where:errors where:try_cast
    """,
    "Index": """
        asi8 copy:dtype copy:names diff factorize:na_sentinel fillna:downcast format get_loc:method
        get_loc:tolerance get_slice_bound:kind get_value holds_integer infer_objects is_all_dates
        is_boolean is_categorical is_floating is_integer is_interval is_mixed is_monotonic
        is_numeric is_object is_type_compatible replace round set_value slice_indexer:kind
        slice_locs:kind sort sortlevel:na_position to_native_types
    """,
    "DataFrameGroupBy": """
        apply:include_groups backfill corrwith:axis cummax:axis cummax:skipna cummin:axis
        cummin:skipna cumprod:axis cumprod:numeric_only cumprod:skipna cumsum:axis
        cumsum:numeric_only cumsum:skipna describe:exclude describe:include describe:percentiles
        diff:axis dtypes ewm:adjust ewm:alpha ewm:com ewm:halflife ewm:ignore_na ewm:method
        ewm:min_periods ewm:span ewm:times expanding:method expanding:min_periods fillna
        first:skipna get_group:obj grouper idxmax:axis idxmin:axis kurt last:skipna level mad
        max:skipna mean:skipna median:skipna min:skipna pad pct_change:axis pct_change:limit
        prod:skipna rank:axis resample:closed resample:convention resample:group_keys
        resample:include_groups resample:label resample:offset resample:on resample:origin
        rolling:center rolling:closed rolling:method rolling:min_periods rolling:on rolling:win_type
        rolling:window sem:skipna shift:axis shift:suffix skew:axis std:skipna sum:skipna take:axis
        tshift var:skipna
    """,
    "SeriesGroupBy": """
        backfill cummax:axis cummax:skipna cummin:axis cummin:skipna cumprod:axis
        cumprod:numeric_only cumprod:skipna cumsum:axis cumsum:numeric_only cumsum:skipna
        describe:exclude describe:include describe:percentiles diff:axis ewm:adjust ewm:alpha
        ewm:com ewm:halflife ewm:ignore_na ewm:method ewm:min_periods ewm:span ewm:times
        expanding:method expanding:min_periods fillna first:skipna get_group:obj grouper idxmax:axis
        idxmin:axis kurt last:skipna level mad max:skipna mean:skipna median:skipna min:skipna pad
        pct_change:axis pct_change:limit prod:skipna rank:axis resample:closed resample:convention
        resample:group_keys resample:include_groups resample:label resample:offset resample:on
        resample:origin rolling:center rolling:closed rolling:method rolling:min_periods rolling:on
        rolling:win_type rolling:window sem:skipna shift:axis shift:suffix skew:axis std:skipna
        sum:skipna take:axis tshift var:skipna
    """,
    "int": """
        is_integer
    """,
    "float": """
        from_number
    """,
    "str": """
        replace:count
    """,
}
