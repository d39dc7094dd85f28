function ignoreCall(): void {}

/**
 * The import object of a module. Embind registers every type through an import; the build has already turned those
 * registrations into js/prebuilt, so an import that `env` or `host` does not define does nothing.
 */
export function createImports(env: WebAssembly.ModuleImports, host: WebAssembly.ModuleImports): WebAssembly.Imports {
  const handler: ProxyHandler<WebAssembly.ModuleImports> = {
    get: (imports, name: string) => imports[name] ?? ignoreCall,
  };
  return { env: new Proxy(env, handler), host: new Proxy(host, handler) };
}
