"""The public names of Matplotlib 3.11, with some that it has dropped, so that a misspelt one fails."""

from __future__ import annotations


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


MATPLOTLIB = _names("""
    ExecutableNotFoundError MatplotlibDeprecationWarning RcParams animation artist axes axis backend_bases
    backend_managers backend_tools backends bezier bivar_colormaps category cbook cm collections color_sequences
    colorbar colorizer colormaps colors container contour cycler dates defaultParams dviread figure font_manager ft2font
    get_backend get_cachedir get_configdir get_data_path gridspec hatch image inset interactive is_interactive
    layout_engine legend legend_handler lines markers mathtext matplotlib_fname mlab multivar_colormaps offsetbox
    patches path patheffects projections pylab pyplot quiver rc rcParams rcParamsDefault rcParamsOrig rc_context rc_file
    rc_file_defaults rc_params rc_params_from_file rcdefaults rcsetup sanitize_sequence sankey scale set_loglevel
    sphinxext spines stackplot streamplot style table testing tests texmanager text textpath ticker transforms tri
    typing units use validate_backend widgets
""")
_DRAWING = _names("""
    acorr angle_spectrum annotate arrow autoscale axes axhline axhspan axis axline axvline axvspan bar bar_label barbs
    barh boxplot broken_barh cla clabel cohere contour contourf csd draw ecdf errorbar eventplot figure fill
    fill_between fill_betweenx findobj grid grouped_bar hexbin hist hist2d hlines hold imshow legend locator_params
    loglog magnitude_spectrum margins matshow minorticks_off minorticks_on pcolor pcolormesh phase_spectrum pie
    pie_label plot plot_date psd quiver quiverkey scatter semilogx semilogy specgram spy stackplot stairs stem step
    streamplot table text tick_params ticklabel_format title tricontour tricontourf tripcolor triplot twinx twiny
    violinplot vlines xcorr
""")
PYPLOT = _DRAWING | _names("""
    Annotation Arrow Artist AutoLocator AxLine Axes Button Circle Colorizer ColorizingArtist Colormap Figure FigureBase
    FigureCanvasBase FigureManagerBase FixedFormatter FixedLocator FormatStrFormatter Formatter FuncFormatter GridSpec
    IndexLocator Line2D LinearLocator Locator LogFormatter LogFormatterExponent LogFormatterMathtext LogLocator
    MaxNLocator MouseButton MultipleLocator Normalize NullFormatter NullLocator PolarAxes Polygon Rectangle
    ScalarFormatter Slider Subplot SubplotSpec Text TickHelper Widget autumn bone box cbook clf clim close cm
    color_sequences colorbar colormaps connect cool copper cycler delaxes disconnect draw_all draw_if_interactive
    figaspect figimage figlegend fignum_exists figtext flag gca gcf gci get get_backend get_cmap get_current_fig_manager
    get_figlabels get_fignums get_plot_commands get_scale_names getp ginput gray hot hsv imread imsave inferno
    install_repl_displayhook interactive ioff ion ishold isinteractive jet magma matplotlib mlab new_figure_manager
    nipy_spectral pause pink plasma polar prism rc rcParams rcParamsDefault rcParamsOrig rc_context rcdefaults rcsetup
    register_cmap rgrids savefig sca sci set_cmap set_loglevel setp show spectral spring style subplot subplot2grid
    subplot_mosaic subplot_tool subplots subplots_adjust summer suptitle switch_backend thetagrids tight_layout
    uninstall_repl_displayhook viridis waitforbuttonpress winter xkcd xlabel xlim xscale xticks ylabel ylim yscale
    yticks
""")
PYLAB = PYPLOT | _names("""
    DAILY DateFormatter DateLocator DayLocator FR HOURLY HourLocator MINUTELY MO MONTHLY MinuteLocator MonthLocator
    RRuleLocator SA SECONDLY SU SecondLocator TH TU WE WEEKLY WeekdayLocator YEARLY YearLocator date2num datestr2num
    detrend detrend_linear detrend_mean detrend_none drange flatten num2date relativedelta rrule silent_list
    window_hanning window_none
""")
_AXES = _DRAWING | _names("""
    ArtistList InvertedPolarTransform M PolarAffine PolarTransform RadialLocator ThetaFormatter ThetaLocator add_artist
    add_callback add_child_axes add_collection add_collection3d add_container add_contour_set add_contourf_set add_image
    add_line add_patch add_table apply_aspect artists auto_scale_xyz autoscale_view axesLim axison azim bar3d bbox
    button_pressed bxp callbacks can_pan can_zoom child_axes clear clipbox collections computed_zorder containers
    contains contains_point contour3D contourf3D convert_xunits convert_yunits convert_zunits dataLim
    disable_mouse_rotation dist drag_pan draw_artist elev end_pan fmt_xdata fmt_ydata fmt_zdata format_coord
    format_cursor_data format_xdata format_ydata format_zdata has_data have_units ignore_existing_data_limits images
    in_axes indicate_inset indicate_inset_zoom initial_azim initial_elev initial_roll inset_axes invM invert_xaxis
    invert_yaxis invert_zaxis is_first_col is_first_row is_last_col is_last_row is_transform_set label_outer legend_
    lines mouse_init mouseover name patch patches pchanged pcolorfast pick pickable plot3D plot_surface plot_trisurf
    plot_wireframe properties quiver3D redraw_in_frame relim remove remove_callback reset_position roll scatter3D
    secondary_xaxis secondary_yaxis semilogz set shareview sharex sharey sharez spines stale stale_callback start_pan
    stem3D sticky_edges tables text2D text3D texts titleOffsetTrans transAxes transData transLimits transProjection
    transProjectionAffine transScale transShift transWedge update update_datalim update_from use_sticky_edges viewLim
    view_init violin voxels w_xaxis w_yaxis w_zaxis xaxis xaxis_date xaxis_inverted xy_dataLim xy_viewLim yaxis
    yaxis_date yaxis_inverted zaxis zaxis_date zaxis_inverted zorder zz_dataLim zz_viewLim
""")
_FIGURE = _names("""
    add_artist add_axes add_axobserver add_callback add_gridspec add_subfigure add_subplot align_labels align_titles
    align_xlabels align_ylabels artists autofmt_xdate axes bbox bbox_inches canvas clear clf clipbox colorbar contains
    convert_xunits convert_yunits delaxes dpi dpi_scale_trans draw draw_artist draw_without_rendering figbbox figimage
    figure findobj format_cursor_data frameon gca ginput have_units images is_transform_set legend legends lines
    mouseover number patch patches pchanged pick pickable properties remove remove_callback savefig sca set show stale
    stale_callback sticky_edges subfigs subfigures subplot_mosaic subplotpars subplots subplots_adjust suppressComposite
    suptitle supxlabel supylabel text texts tight_layout transFigure transSubfigure update update_from
    waitforbuttonpress zorder
""")
_PROPERTIES = _names("""
    adjustable agg_filter alpha anchor animated aspect autoscale_on autoscalex_on autoscaley_on autoscalez_on axes
    axes_locator axis_bgcolor axis_off axis_on axis_position axisbelow box_aspect canvas children clip_box clip_on
    clip_path color_cycle constrained_layout constrained_layout_pads cursor_data data_ratio default_bbox_extra_artists
    dpi edgecolor facecolor fc figheight figure figwidth forward_navigation_events frame_on frameon gid gridspec images
    in_layout label layout_engine legend legend_handles_labels lines linewidth mouseover navigate navigate_mode
    path_effects picker position proj proj_type prop_cycle rasterization_zorder rasterized rgrids rlabel_position rlim
    rmax rmin rorigin rscale rsign rticks shared_x_axes shared_y_axes size_inches sketch_params snap subplotspec
    suptitle supxlabel supylabel theta_direction theta_offset theta_zero_location thetagrids thetalim thetamax thetamin
    tight_layout tightbbox title top_view transform transformed_clip_path_and_affine url visible w_lims window_extent
    xaxis xaxis_text1_transform xaxis_text2_transform xaxis_transform xbound xgridlines xinverted xlabel xlim xlim3d
    xmajorticklabels xmargin xminorticklabels xscale xticklabels xticklines xticks yaxis yaxis_text1_transform
    yaxis_text2_transform yaxis_transform ybound ygridlines yinverted ylabel ylim ylim3d ymajorticklabels ymargin
    yminorticklabels yscale yticklabels yticklines yticks zaxis zbound zgridlines zinverted zlabel zlim zlim3d
    zmajorticklabels zmargin zminorticklabels zorder zscale zticklabels zticklines zticks
""")
LINE_OPTIONS = _names("""
    aa agg_filter alpha animated antialiased base basex basey c clip_box clip_on clip_path color dash_capstyle
    dash_joinstyle dashes data drawstyle ds figure fillstyle gapcolor gid hold in_layout label linestyle linewidth ls lw
    marker markeredgecolor markeredgewidth markerfacecolor markerfacecoloralt markersize markevery mec mew mfc mfcalt
    mouseover ms nonpositive nonposx nonposy path_effects picker pickradius rasterized scalex scaley sketch_params snap
    solid_capstyle solid_joinstyle subs subsx subsy transform url visible where xdata ydata zorder
""")
_ACCESSORS = {verb + name for verb in ("get_", "set_") for name in _PROPERTIES}
AXES = _AXES | _ACCESSORS
FIGURE = _FIGURE | _ACCESSORS
