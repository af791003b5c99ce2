/**
 * What each number in the macOS code stands for, unless its name is Apple's own: an expression for
 * the C compiler, or constants of the frameworks joined by " | ". Null: no source here publishes it.
 */
const offsets = (name, struct, fields) =>
  Object.fromEntries(
    Object.entries(fields).map((
      [key, field],
    ) => [`${name}.${key}`, field ? `offsetof(${struct}, ${field})` : `sizeof(${struct})`]),
  );
const flags = (prefix, names) => names.split(" ").map((name) => prefix + name).join(" | ");
const TCP = "psi.soi_proto.pri_tcp";

/** These are limits of Pond's own. */
export const OWN = /^(MAX|MIN)_|_MS$|^(ANSWER_SECONDS|ENDED|ONE_BYTE|SOCKET_BYTES)$/;

export const MEANINGS = {
  // The two structures begin alike. The rest of the longer one is private to XNU.
  ...offsets("INFO", "proc_bsdinfo", {
    status: "pbi_status",
    parent: "pbi_ppid",
    group: "pbi_pgid",
    terminal: "e_tdev",
    foreground: "e_tpgid",
    startSeconds: "pbi_start_tvsec",
    startMicroseconds: "pbi_start_tvusec",
  }),
  "INFO.pidVersion": null,
  "INFO.size": null,
  "PROC_PIDT_BSDINFOWITHUNIQID": null,
  ...offsets("KINFO", "kinfo_proc", {
    startSeconds: "kp_proc.p_starttime.tv_sec",
    startMicroseconds: "kp_proc.p_starttime.tv_usec",
    status: "kp_proc.p_stat",
    parent: "kp_eproc.e_ppid",
    group: "kp_eproc.e_pgid",
    foreground: "kp_eproc.e_tpgid",
    size: "",
  }),
  ...offsets("SOCKET", "socket_fdinfo", {
    kind: "psi.soi_kind",
    port: `${TCP}.tcpsi_ini.insi_lport`,
    versions: `${TCP}.tcpsi_ini.insi_vflag`,
    address6: `${TCP}.tcpsi_ini.insi_laddr.ina_6`,
    address4: `${TCP}.tcpsi_ini.insi_laddr.ina_46.i46a_addr4`,
    state: `${TCP}.tcpsi_state`,
  }),
  ...offsets("VNODE_PATHS", "proc_vnodepathinfo", { folder: "pvi_cdir.vip_path", size: "" }),
  "PW_DIR_OFFSET": "offsetof(passwd, pw_dir)",
  "PW_SHELL_OFFSET": "offsetof(passwd, pw_shell)",
  "PATH_OFFSET": "offsetof(sockaddr_un, sun_path)",
  "FAMILIES.0.0": "AF_INET",
  "FAMILIES.0.1": "sizeof(sockaddr_in)",
  "FAMILIES.1.0": "AF_INET6",
  "FAMILIES.1.1": "sizeof(sockaddr_in6)",
  "NO_TEAM.0": "ENOENT",
  "NO_TEAM.1": "EINVAL",
  "STDERR": "STDERR_FILENO",
  "SOCK_NONBLOCK": "0",

  "ACCESSORY": "NSApplicationActivationPolicyAccessory",
  "NS_UTF8_STRING_ENCODING": "NSUTF8StringEncoding",
  "SHIFT": "NSEventModifierFlagShift",
  "CONTROL": "NSEventModifierFlagControl",
  "OPTION": "NSEventModifierFlagOption",
  "COMMAND": "NSEventModifierFlagCommand",
  "AUTHORIZATION": flags("UNAuthorizationOption", "Badge Sound Alert"),
  "PRESENTATION": flags("UNNotificationPresentationOption", "Sound List Banner"),
  "PNG": "NSBitmapImageFileTypePNG",
  "INFORMATIONAL_REQUEST": "NSInformationalRequest",
  "BORDERLESS": "NSWindowStyleMaskBorderless",
  "SCREEN_SAVER_LEVEL": "NSScreenSaverWindowLevel",
  "BEHAVIOUR": flags(
    "NSWindowCollectionBehavior",
    "CanJoinAllSpaces Stationary IgnoresCycle FullScreenAuxiliary",
  ),
  "MENU_MODIFIERS.shift": "kAXMenuItemModifierShift",
  "MENU_MODIFIERS.alt": "kAXMenuItemModifierOption",
  "MENU_MODIFIERS.ctrl": "kAXMenuItemModifierControl",
  "MENU_MODIFIERS.noCommand": "kAXMenuItemModifierNoCommand",
  "FLAGS.shift": "kCGEventFlagMaskShift",
  "FLAGS.ctrl": "kCGEventFlagMaskControl",
  "FLAGS.alt": "kCGEventFlagMaskAlternate",
  "FLAGS.meta": "kCGEventFlagMaskCommand",
  "MOUSE_MOVED": "kCGEventMouseMoved",
  "BUTTONS.left.number": "kCGMouseButtonLeft",
  "BUTTONS.left.down": "kCGEventLeftMouseDown",
  "BUTTONS.left.up": "kCGEventLeftMouseUp",
  "BUTTONS.right.number": "kCGMouseButtonRight",
  "BUTTONS.right.down": "kCGEventRightMouseDown",
  "BUTTONS.right.up": "kCGEventRightMouseUp",
  "DRAG_EVENTS.start": "kCGEventLeftMouseDown",
  "DRAG_EVENTS.move": "kCGEventLeftMouseDragged",
  "DRAG_EVENTS.end": "kCGEventLeftMouseUp",
  "FIELDS.clickState": "kCGMouseEventClickState",
  "FIELDS.windowUnderPointer": "kCGMouseEventWindowUnderMousePointer",
  "FIELDS.windowThatCanHandle": "kCGMouseEventWindowUnderMousePointerThatCanHandleThisEvent",
  "FIELDS.keycode": "kCGKeyboardEventKeycode",
  "FIELDS.sourcePid": "kCGEventSourceUnixProcessID",
  "TAP_OPTIONS.filter": "kCGEventTapOptionDefault",
  "TAP_OPTIONS.listenOnly": "kCGEventTapOptionListenOnly",
  "KEY_DOWN": "kCGEventKeyDown",
  "MOUSE_DOWNS.0": "kCGEventLeftMouseDown",
  "MOUSE_DOWNS.1": "kCGEventRightMouseDown",
  "MOUSE_DOWNS.2": "kCGEventOtherMouseDown",
  "TAP_DISABLED.0": "kCGEventTapDisabledByTimeout",
  "TAP_DISABLED.1": "kCGEventTapDisabledByUserInput",
};

/** Carbon's, the layout of a block and of an audit token, and code signing's. Menus reuse others. */
export const UNPUBLISHED =
  /^(KEY_CODES\.|kUC|(COMMAND|SHIFT)_STATE|LAST_CHARACTER_KEY|BLOCK_|TOKEN\.|CS_|BLOB_|MENUS\.)/;
